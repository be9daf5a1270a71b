//! `Model::advance_all`, which the site calls only in the middle of drawing.

use lang::{Host, Model};

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn install(module: *const u8, bytes: usize, imports: *const usize, count: usize) -> usize;
}

/// Room that is never given back, aligned for numbers.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(bytes: usize) -> *mut f64 {
    vec![0.0; bytes.div_ceil(size_of::<f64>())].leak().as_mut_ptr()
}

/// # Safety
/// `text` must point to so many bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn compile(text: *const u8, bytes: usize) -> Option<Box<Model>> {
    let host = Host {
        install: |module, imports| {
            Some(install(module.as_ptr(), module.len(), imports.as_ptr(), imports.len()))
        },
        release: |_| {},
    };
    // SAFETY: the page links kernels to this instance's memory and table, and gives each a new place.
    unsafe { lang::set_host(host) };
    let text = str::from_utf8(unsafe { std::slice::from_raw_parts(text, bytes) }).ok()?;
    lang::compile(text).ok().map(Box::new)
}

/// # Safety
/// `states` must point to so many numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn advance(model: &Model, h: f64, states: *mut f64, numbers: usize) {
    model.advance_all(0.0, h, unsafe { std::slice::from_raw_parts_mut(states, numbers) });
}
