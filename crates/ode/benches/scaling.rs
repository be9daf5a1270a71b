//! Whether time and memory grow linearly: each line does ten times the work, so each ratio should be near 10.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::f64::consts::PI;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use ode::{Delay, Direction, Method, Options, Problem, Solution, Sparsity};

const ROUNDS: usize = 7;

/// The bytes in use, and the most that they have come to, which takes in a method's matrices.
struct Heap(AtomicUsize, AtomicUsize);

// SAFETY: every request is passed on unchanged to the system's allocator.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.1.fetch_max(self.0.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        self.0.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static HEAP: Heap = Heap(AtomicUsize::new(0), AtomicUsize::new(0));

fn lorenz() -> Problem<'static> {
    Problem::new(|_, y, out| {
        out.copy_from_slice(&[
            10.0 * (y[1] - y[0]),
            y[0] * (28.0 - y[2]) - y[1],
            y[0] * y[1] - 8.0 / 3.0 * y[2],
        ]);
    })
}

/// Runs until `steps` are used up.
fn run_for(mut problem: Problem, options: Options, steps: usize) -> Solution {
    problem.solve((0.0, 1e7), &[1.0; 3], &options.with_max_steps(steps as u64)).unwrap()
}

/// Drivers who match the speed of the car ahead, a reaction time late, behind a leader whose speed wavers.
fn platoon(cars: usize, options: Options) -> Solution {
    let delays: Vec<_> = (0..cars).map(|car| Delay::new(car, 1.2)).collect();
    let mut problem = Problem::delayed(&delays, |t, _, past, out| {
        out[0] = 0.1 * t.cos();
        out[1..].iter_mut().zip(past.windows(2)).for_each(|(out, pair)| *out = 0.37 * (pair[0] - pair[1]));
    });
    problem.solve((0.0, 1e4), &vec![1.0; cars], &options.with_max_steps(1000)).unwrap()
}

/// Heat in a rod, or round a ring. Its Jacobian is found by differences.
fn heat(cells: usize, is_ring: bool, options: &Options) -> Solution {
    let beside = move |k: usize| {
        let ends = [k > 0 || is_ring, true, k + 1 < cells || is_ring];
        [(k + cells - 1) % cells, k, (k + 1) % cells].into_iter().zip(ends)
    };
    let pairs = (0..cells).flat_map(|k| beside(k).filter(|near| near.1).map(move |near| (k, near.0)));
    let problem = Problem::new(|_, u, out| {
        for (k, out) in out.iter_mut().enumerate() {
            let around: f64 = beside(k).filter(|near| near.1).map(|near| u[near.0]).sum();
            *out = (cells * cells) as f64 * (around - 3.0 * u[k]);
        }
    });
    let start: Vec<f64> = (1..=cells).map(|k| (PI * k as f64 / (cells + 1) as f64).sin()).collect();
    problem.with_sparsity(Sparsity::new(cells, pairs)).solve((0.0, 0.1), &start, options).unwrap()
}

fn compare(name: &str, size: usize, solve: impl Fn(usize) -> Solution) {
    let mut rounds = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (size, rounds) in [size, 10 * size].into_iter().zip(&mut rounds) {
            HEAP.1.store(0, Relaxed);
            let start = Instant::now();
            let _solution = solve(size);
            rounds.push((start.elapsed(), HEAP.1.load(Relaxed)));
        }
    }
    let [small, large] = rounds.map(|rounds| rounds.into_iter().min().unwrap());
    println!(
        "{name:44} time ×{:4.1}  memory ×{:4.1}  (the larger: {:.0} ms, {:.0} MB)",
        large.0.as_secs_f64() / small.0.as_secs_f64(),
        large.1 as f64 / small.1 as f64,
        large.0.as_secs_f64() * 1e3,
        large.1 as f64 / 1e6
    );
}

fn main() {
    let rk4 = |step| Options::new(Method::RK4).with_step(step);
    compare("Lorenz, rk4, 1e5 to 1e6 steps", 100_000, |steps| run_for(lorenz(), rk4(0.001), steps));
    for method in [Method::AUTO, Method::RADAU5] {
        let name = format!("Lorenz, {}, 1e5 to 1e6 steps", method.name());
        compare(&name, 100_000, |steps| run_for(lorenz(), Options::new(method), steps));
    }
    compare("Lorenz with a guard, auto, 1e5 to 1e6 steps", 100_000, |steps| {
        run_for(lorenz().record_when(Direction::Either, |_, y| y[0]), Options::default(), steps)
    });
    compare("Platoon, rk4, 100 to 1,000 cars", 100, |cars| platoon(cars, rk4(0.1)));
    compare("Platoon, auto, 100 to 1,000 cars", 100, |cars| platoon(cars, Options::default()));
    for method in [Method::AUTO, Method::RADAU5, Method::BACKWARD_EULER, Method::TRAPEZOID, Method::BDF2] {
        let name = format!("Heat, {}, 200 to 2,000 cells", method.name());
        compare(&name, 200, |cells| heat(cells, false, &Options::new(method)));
    }
    compare("Heat on a ring, bdf2, 200 to 2,000 cells", 200, |cells| {
        heat(cells, true, &Options::new(Method::BDF2))
    });
}
