//! A step allocates nothing beyond its stored output.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use ode::{Delay, Direction, Integrator, Method, Options, Problem};

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: every request is passed on unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn steps_allocate_only_to_store_rows_and_events() {
    let pendulums =
        |count| Problem::from_forces(count, |_, x, a| a.iter_mut().zip(x).for_each(|(a, x)| *a = -x.sin()));
    let delayed = || {
        Problem::delayed(&[Delay::new(0, 0.003)], |t, y, past, out| {
            out.copy_from_slice(&[t.cos() - past[0], y[0]])
        })
    };
    for method in Method::all() {
        let problems = [
            (pendulums(1).record_when(Direction::Either, |_, y| y[0]), 2),
            (pendulums(10), 20),
            (delayed(), 2),
        ];
        for (mut problem, n) in problems.into_iter().take(if method == Method::VERLET { 2 } else { 3 }) {
            let options = if method.is_adaptive() {
                Options::new(method)
            } else {
                Options::new(method).with_step(0.05)
            };
            let mut run = Integrator::new(&mut problem, (0.0, 1e6), &vec![1.0; n], &options).unwrap();
            run.advance(&mut problem, 2000);
            let before = ALLOCATIONS.get();
            assert!(!run.advance(&mut problem, 2000));
            // Three lists may each double, and the rows may fill a few more blocks.
            let allocations = ALLOCATIONS.get() - before;
            assert!(allocations <= 10, "{method:?} made {allocations}");
        }
    }
}
