/// Lower case, as a method that the browser's first file can afford.
pub trait Lower {
    /// As `to_lowercase`, but in a browser by its own Unicode tables, which the WASM then need not have.
    fn lower(&self) -> String;
}

impl Lower for str {
    fn lower(&self) -> String {
        #[cfg(target_family = "wasm")]
        return if self.is_ascii() {
            self.to_ascii_lowercase()
        } else {
            js_sys::JsString::from(self).to_lower_case().into()
        };
        #[cfg(not(target_family = "wasm"))]
        self.to_lowercase()
    }
}
