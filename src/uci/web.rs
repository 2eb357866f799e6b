//! The engine in WebAssembly. `web/src` does what `server` does natively, and calls this.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::command::Command;
use super::executor::Executor;
use super::output::Output;
use crate::engine::Engine;
use crate::support::StopHandle;
use crate::support::lines::bounded_lines;

#[wasm_bindgen(raw_module = "../src/host")]
extern "C" {
    fn print(lines: &str);
    fn poll() -> u8;
}

#[wasm_bindgen]
pub struct Session(Executor);

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self, JsError> {
        Ok(Self(Executor::new(Engine::new()?, Arc::new(Output::new(print)), false)))
    }

    /// Returns when the command is done. A search that ends early does not wait for `stop`.
    pub fn execute(&mut self, line: &str) {
        for command in bounded_lines(line.as_bytes()).map(Command::of_line) {
            let stop = StopHandle::polling(|stop| match poll() {
                1 => stop.stop(),
                2 => stop.set_pondering(false),
                _ => {}
            });
            stop.set_pondering(matches!(&command, Command::Go(go) if go.ponders));
            self.0.execute(command, &stop);
        }
    }
}
