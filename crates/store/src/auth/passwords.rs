//! Password hashes and random secrets.

use argon2::{
    Algorithm, Argon2, Params, Version,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use domain::{Error, Limited, Problem, Result, limits};
use rand::distr::{Alphanumeric, SampleString};
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;

/// One of OWASP's settings for Argon2id. A block this large goes straight back to the operating system when freed,
/// where the allocator would hold on to the more usual 19 MiB.
const MEMORY_KIB: u32 = 46 * 1024;

pub async fn hash(password: &str) -> Result<String> {
    if password.chars().count() < limits::PASSWORD_MIN {
        return Err(Problem::ShortPassword.into());
    }
    Limited::Text.check(password.chars().count(), limits::PASSWORD)?;
    let password = password.to_owned();
    on_hashing_thread(move || hasher().hash_password(password.as_bytes()).map(|hash| hash.to_string()))
        .await?
        .map_err(|_| Error::Internal)
}

/// Takes as long without a stored hash as with one, so that timing does not reveal which accounts exist.
pub async fn verify(password: &str, stored: Option<String>) -> Result<bool> {
    let password = password.to_owned();
    on_hashing_thread(move || match stored.as_deref().map(PasswordHash::new) {
        Some(Ok(hash)) => hasher().verify_password(password.as_bytes(), &hash).is_ok(),
        _ => {
            _ = std::hint::black_box(hasher().hash_password(password.as_bytes()));
            false
        }
    })
    .await
}

pub fn random_secret() -> String {
    Alphanumeric.sample_string(&mut rand::rng(), 32)
}

/// A fast hash is enough for secrets that are random.
pub fn digest(secret: &str) -> Vec<u8> {
    Sha256::digest(secret).to_vec()
}

fn hasher() -> Argon2<'static> {
    let params = Params::new(MEMORY_KIB, 1, 1, None).expect("the parameters are within Argon2's bounds");
    Argon2::new(Algorithm::Argon2id, Version::V0x13, params)
}

/// Hashes run two at a time, which bounds the memory that a flood of sign-ins can take.
async fn on_hashing_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    static HASHERS: Semaphore = Semaphore::const_new(2);
    let permit = HASHERS.acquire().await;
    tokio::task::spawn_blocking(move || {
        let _permit = permit;
        work()
    })
    .await
    .map_err(|_| Error::Internal)
}
