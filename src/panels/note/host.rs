//! The functions that the editor calls. All have one signature, since each signature adds glue to the first load.

use js_sys::{Array, JSON, Object, Reflect};
use wasm_bindgen::prelude::*;

#[derive(Default)]
pub struct Host(pub Object);

pub struct Arguments(pub [JsValue; 3]);

impl Host {
    pub fn set(&self, name: &str, value: JsValue) {
        _ = Reflect::set(&self.0, &name.into(), &value);
    }

    pub fn ask<T: Into<JsValue>>(&self, name: &str, answer: impl Fn(Arguments) -> T + 'static) {
        self.add(name, Box::new(move |arguments| answer(arguments).into()));
    }

    pub fn tell(&self, name: &str, act: impl Fn(Arguments) + 'static) {
        self.ask(name, move |arguments| {
            act(arguments);
            JsValue::UNDEFINED
        });
    }

    fn add(&self, name: &str, call: Box<dyn Fn(Arguments) -> JsValue>) {
        let call = move |first, second, third| call(Arguments([first, second, third]));
        self.set(name, Closure::<dyn Fn(JsValue, JsValue, JsValue) -> JsValue>::new(call).into_js_value());
    }
}

impl Arguments {
    pub fn text(&self, at: usize) -> String {
        self.0[at].as_string().unwrap_or_default()
    }

    pub fn texts(&self, at: usize) -> impl Iterator<Item = String> {
        self.0[at].unchecked_ref::<Array>().iter().filter_map(|text| text.as_string())
    }

    pub fn flag(&self, at: usize) -> bool {
        self.0[at].as_bool().unwrap_or_default()
    }
}

pub fn to_js(value: &serde_json::Value) -> JsValue {
    JSON::parse(&value.to_string()).unwrap_or_default()
}
