//! Installing a kernel, calling it, and giving its place back.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::sync::OnceLock;

use super::code::Code;

/// What turns bytes into a function pointer.
pub struct Host {
    /// Instantiates a module, and returns the place in the function table that now holds its export `""`.
    /// Its imports, from `""`, are the memory as `"0"` and then the functions at the given places.
    pub install: fn(module: &[u8], imports: &[usize]) -> Option<usize>,
    /// The place is no longer needed.
    pub release: fn(usize),
}

static HOST: OnceLock<Host> = OnceLock::new();

/// From now on, models run as kernels.
///
/// # Safety
/// The host must do as [`Host`] says, with the memory and table of this program, which must be wasm32.
pub unsafe fn set_host(host: Host) {
    let _ = HOST.set(host);
}

/// What every kernel may read beside its time and state. For two runs abreast, the mode, the seed, each parameter and each
/// branch is a pair.
#[repr(C)]
pub struct Frame {
    pub mode: [f64; 2],
    /// Its bits.
    pub seed: [f64; 2],
    pub selected: f64,
    pub parameters: *const f64,
    pub branches: *const f64,
    pub delayed: *const f64,
}

pub struct Kernel {
    place: usize,
}

impl Kernel {
    /// Writes nothing where there is no host.
    pub fn new(write: &dyn Fn(&mut Code) -> Option<()>) -> Option<Kernel> {
        let (host, mut code) = (HOST.get()?, Code::new());
        write(&mut code)?;
        (host.install)(&code.module(), &code.imports()).map(|place| Kernel { place })
    }

    pub fn place(&self) -> usize {
        self.place
    }

    /// # Safety
    /// Every pointer, here and in the frame, must reach as far as the kernel's code reads or writes.
    #[inline]
    pub unsafe fn call(&self, frame: &Frame, t: f64, state: *const f64, out: *mut f64) {
        type Entry = unsafe extern "C" fn(&Frame, f64, *const f64, *mut f64);
        // SAFETY: in wasm a function pointer is a place in the table, and `Code` gives each kernel this type.
        unsafe { std::mem::transmute::<usize, Entry>(self.place)(frame, t, state, out) }
    }
}

/// A slider on a method's coefficient asks for ever new kernels, so only so many of a kind are kept.
const KEPT: usize = 64;

/// The kernels of one kind that a model has been asked for, each by its number.
#[derive(Default)]
pub struct Kernels(RefCell<Vec<(usize, Option<Kernel>)>>);

impl Kernels {
    /// Lends a kernel, which is written if it is new. Returns false if it cannot be had.
    #[inline(always)]
    pub fn with(
        &self,
        number: usize,
        write: &dyn Fn(&mut Code) -> Option<()>,
        call: impl FnOnce(&Kernel),
    ) -> bool {
        let kernels = &mut *self.0.borrow_mut();
        let index = kernels.iter().position(|known| known.0 == number).unwrap_or_else(|| {
            if kernels.len() == KEPT {
                kernels.remove(0);
            }
            kernels.push((number, Kernel::new(write)));
            kernels.len() - 1
        });
        kernels[index].1.as_ref().map(call).is_some()
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        if let Some(host) = HOST.get() {
            (host.release)(self.place);
        }
    }
}
