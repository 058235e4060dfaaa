//! Code that is fetched after the page works. A release's WASM is split at each `lazy!`.

use std::sync::OnceLock;

use futures::future::LocalBoxFuture;
use leptos::task::spawn_local;

use super::device;

/// Declares a static [`Lazy`]. All that only `$value` reaches goes into the file named `$chunk`: `everyday`, `chat` or
/// `settings`. What any set of them share is a file too, so each further name doubles the number of files.
macro_rules! lazy {
    ($(#[$doc:meta])* $visibility:vis static $name:ident in $chunk:ident: $type:ty = $value:expr;) => {
        $(#[$doc])*
        $visibility static $name: $crate::platform::lazy::Lazy<$type> = $crate::platform::lazy::Lazy::new({
            #[cfg(all(target_family = "wasm", not(debug_assertions)))]
            #[allow(unsafe_code, non_snake_case)]
            let fetch = || -> futures::future::LocalBoxFuture<'static, Option<$type>> {
                #[leptos::wasm_split::wasm_split($chunk, wasm_split_path = leptos::wasm_split, fallible)]
                fn $name() -> Result<$type, leptos::wasm_split::SplitLoaderError> {
                    Ok($value)
                }
                Box::pin(async { $name().await.ok() })
            };
            #[cfg(not(all(target_family = "wasm", not(debug_assertions))))]
            let fetch = || -> futures::future::LocalBoxFuture<'static, Option<$type>> {
                Box::pin(async { Some::<$type>($value) })
            };
            fetch
        });
    };
}

/// Calls a function whose code may have to be fetched first: `lazily!(card_menu(state: BoardState, id: NoteId))`.
macro_rules! lazily {
    ($($function:ident)::+($($argument:ident: $type:ty),*)) => {{
        lazy! {
            static CODE in everyday: fn($($type),*) = $($function)::+;
        }
        CODE.with(move |call| call($($argument),*))
    }};
}

/// A function whose code may not be here yet.
pub struct Lazy<T> {
    fetch: fn() -> LocalBoxFuture<'static, Option<T>>,
    loaded: OnceLock<T>,
}

impl<T: Copy> Lazy<T> {
    pub const fn new(fetch: fn() -> LocalBoxFuture<'static, Option<T>>) -> Self {
        Self { fetch, loaded: OnceLock::new() }
    }

    /// The server has all the code.
    pub fn get(&self) -> Option<T> {
        use futures::FutureExt;
        if cfg!(feature = "ssr") { (self.fetch)().now_or_never().flatten() } else { self.loaded.get().copied() }
    }

    /// `None` if it could not be fetched.
    pub async fn load(&self) -> Option<T> {
        match self.get() {
            Some(code) => Some(code),
            None => (self.fetch)().await.map(|code| *self.loaded.get_or_init(|| code)),
        }
    }

    /// For code that a person is waiting for. What they click and type meanwhile is kept for it. If the server no
    /// longer has it, the page loads the newer build.
    pub async fn demand(&self) -> Option<T> {
        let _held = device::hold_input();
        let code = self.load().await;
        if code.is_none() {
            device::reload_if_upgraded();
        }
        code
    }

    /// Calls `act` with the code: at once, if that is here.
    pub fn with(&'static self, act: impl FnOnce(T) + 'static) {
        match self.get() {
            Some(code) => act(code),
            None => spawn(Box::pin(async move { _ = self.demand().await.map(act) })),
        }
    }
}

/// Boxed, so that the WASM has one task type for all of them.
fn spawn(task: LocalBoxFuture<'static, ()>) {
    spawn_local(task);
}
