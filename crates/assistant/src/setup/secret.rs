//! Encrypts a provider's key with AES-256-GCM, so that a copy of the database does not give it away.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use aws_lc_rs::{
    aead::{AES_256_GCM, Aad, NONCE_LEN, Nonce, RandomizedNonceKey},
    digest::{SHA256, digest},
};
use domain::{Error, Problem, Result};
use rand::distr::{Alphanumeric, SampleString};

#[derive(Clone)]
pub enum Secret {
    Given(String),
    /// Made when the first key is stored, so a server that stores none needs no folder to write in.
    InFile(PathBuf),
    Missing,
}

impl Secret {
    /// The result opens only for the same `origin`: changing the address in the database does not redirect the key.
    pub(super) fn seal(&self, key: &str, origin: &str) -> Result<Vec<u8>> {
        if let Self::InFile(path) = self
            && let Err(error) = create(path)
        {
            tracing::error!("cannot create {}: {error}", path.display());
        }
        let mut sealed = key.as_bytes().to_vec();
        let cipher = self.cipher().ok_or(Problem::NoSecret)?;
        let nonce = cipher.seal_in_place_append_tag(Aad::from(origin), &mut sealed).map_err(|_| Error::Internal)?;
        Ok([nonce.as_ref(), &sealed[..]].concat())
    }

    pub(super) fn open(&self, sealed: &[u8], origin: &str) -> Option<String> {
        let (nonce, rest) = sealed.split_first_chunk::<NONCE_LEN>()?;
        let mut rest = rest.to_vec();
        let key = self.cipher()?.open_in_place(Nonce::from(nonce), Aad::from(origin), &mut rest).ok()?;
        String::from_utf8(key.to_vec()).ok()
    }

    fn cipher(&self) -> Option<RandomizedNonceKey> {
        let secret = match self {
            Self::Given(secret) => secret.clone(),
            Self::InFile(path) => fs::read_to_string(path).ok()?,
            Self::Missing => return None,
        };
        RandomizedNonceKey::new(&AES_256_GCM, digest(&SHA256, secret.trim().as_bytes()).as_ref()).ok()
    }
}

/// Unless it is there. It appears whole or not at all, and only its owner can read it.
fn create(path: &Path) -> io::Result<()> {
    let Some(folder) = path.parent().filter(|_| !path.exists()) else { return Ok(()) };
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(file, "{}", Alphanumeric.sample_string(&mut rand::rng(), 48))?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(path) {
        Err(failed) if failed.error.kind() != io::ErrorKind::AlreadyExists => Err(failed.error),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_key_opens_only_with_its_secret_and_for_its_server() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("data/secret.key");
        let secret = Secret::InFile(path.clone());
        let sealed = secret.seal("sk-123", "https://a.example").unwrap();
        assert_ne!(sealed, secret.seal("sk-123", "https://a.example").unwrap());
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);

        let moved = Secret::Given(fs::read_to_string(path).unwrap().trim().to_owned());
        assert_eq!(moved.open(&sealed, "https://a.example").as_deref(), Some("sk-123"));
        assert_eq!(moved.open(&sealed, "https://b.example"), None);
        assert_eq!(Secret::Given("another".into()).open(&sealed, "https://a.example"), None);
        assert_eq!(Secret::Missing.seal("sk-123", ""), Err(Problem::NoSecret.into()));
    }
}
