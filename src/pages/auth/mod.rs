//! Signing in and signing up. The forms are plain HTML, so they work before the WASM has loaded.

mod forgotten;
mod form;
mod join;
mod login;
mod other_methods;
mod reset;

pub use self::{
    forgotten::ForgottenPage,
    join::{JoinPage, SignUpPage},
    login::{LoginPage, SetupPage},
    other_methods::SignOnFailedPage,
    reset::ResetPage,
};
