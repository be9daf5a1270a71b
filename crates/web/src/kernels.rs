//! Puts the wasm that `lang` emits for a model into this instance's function table.

use js_sys::WebAssembly::{Instance, Module, Table};
use js_sys::{Array, Object, Reflect, Uint8Array};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

thread_local!(static VACANT: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) });

#[allow(unsafe_code)]
pub fn allow() {
    let host = lang::Host { install: |module, imports| install(module, imports).ok(), release };
    // SAFETY: `install` links to this instance's own memory and table, and gives each place to one kernel.
    unsafe { lang::set_host(host) }
}

/// Fails where the browser will not compile, and then the model is interpreted.
fn install(module: &[u8], callees: &[usize]) -> Result<usize, JsValue> {
    let table: Table = wasm_bindgen::function_table().unchecked_into();
    let (imports, list, name) = (Object::new(), Array::of1(&wasm_bindgen::memory()), JsValue::from(""));
    for &callee in callees {
        list.push(&table.get(callee as u32)?.into());
    }
    Reflect::set(&imports, &name, &list)?;
    let instance = Instance::new(&Module::new(&Uint8Array::from(module))?, &imports)?;
    let kernel = Reflect::get(&instance.exports(), &name)?;
    let place = VACANT.with_borrow_mut(Vec::pop).map_or_else(|| table.grow(1), Ok)?;
    table.set(place, kernel.unchecked_ref())?;
    Ok(place as usize)
}

fn release(place: usize) {
    let table: Table = wasm_bindgen::function_table().unchecked_into();
    // Emptying the place lets the browser collect the module.
    let _ = table.set(place as u32, JsValue::NULL.unchecked_ref());
    VACANT.with_borrow_mut(|vacant| vacant.push(place as u32));
}
