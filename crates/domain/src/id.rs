//! Ids are short, random, URL-safe and cheap for a model to copy. They are not secrets.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Error;

/// Lowercase letters and digits, less those that look alike.
const ALPHABET: &[u8] = b"23456789abcdefghjkmnpqrstuvwxyz";
const LENGTH: usize = 10;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name([u8; LENGTH]);

        impl $name {
            /// Makes an id from a source of numbers in `0.0..1.0`, which is what a browser has.
            pub fn from_random(mut unit: impl FnMut() -> f64) -> Self {
                Self(std::array::from_fn(|_| ALPHABET[(unit() * ALPHABET.len() as f64) as usize % ALPHABET.len()]))
            }

            #[cfg(feature = "server")]
            pub fn random() -> Self {
                Self::from_random(rand::random)
            }

            pub fn as_str(&self) -> &str {
                std::str::from_utf8(&self.0).expect("ids are ASCII")
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                parse(text).map(Self).ok_or(Error::NotFound)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.as_str())
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.as_str())
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                read(deserializer).map(Self)
            }
        }

        #[cfg(feature = "server")]
        const _: () = {
            use sqlx::{Postgres, encode::IsNull, error::BoxDynError, postgres::*};

            impl sqlx::Type<Postgres> for $name {
                fn type_info() -> PgTypeInfo {
                    <&str as sqlx::Type<Postgres>>::type_info()
                }
            }

            impl PgHasArrayType for $name {
                fn array_type_info() -> PgTypeInfo {
                    <&str as PgHasArrayType>::array_type_info()
                }
            }

            impl sqlx::Encode<'_, Postgres> for $name {
                fn encode_by_ref(&self, buffer: &mut PgArgumentBuffer) -> Result<IsNull, BoxDynError> {
                    <&str as sqlx::Encode<Postgres>>::encode(self.as_str(), buffer)
                }
            }

            impl<'r> sqlx::Decode<'r, Postgres> for $name {
                fn decode(value: PgValueRef<'r>) -> Result<Self, BoxDynError> {
                    Ok(<&str as sqlx::Decode<Postgres>>::decode(value)?.parse()?)
                }
            }
        };
    )*};
}

ids! {
    UserId,
    WorkspaceId,
    NoteId,
    ColumnId,
    TagId,
    PropertyId,
    FileId,
    ViewId,
    ConversationId,
    TurnId,
    ConnectionId,
    PlanId,
    InvitationId,
    CommentId,
    WebhookId,
    /// Chosen by a browser tab when it loads.
    TabId,
    /// Chosen by the caller of a write. Sent again, it returns the first result and writes nothing.
    RequestKey,
}

#[cfg(feature = "server")]
impl NoteId {
    /// For indexes that key by number.
    pub fn to_number(self) -> u64 {
        let digit = |byte| ALPHABET.iter().position(|other| other == byte).unwrap_or_default() as u64;
        self.0.iter().rev().fold(0, |number, byte| number << 5 | digit(byte))
    }

    pub fn from_number(number: u64) -> Self {
        Self(std::array::from_fn(|place| ALPHABET[(number >> (5 * place) & 31) as usize % ALPHABET.len()]))
    }
}

#[cfg(feature = "server")]
impl RequestKey {
    /// For a request that is known by a hash of 20 bytes or more.
    pub fn from_digest(digest: &[u8]) -> Self {
        let mut units = digest.chunks_exact(2).map(|pair| f64::from(u16::from_be_bytes([pair[0], pair[1]])) / 65_536.0);
        Self::from_random(|| units.next().unwrap_or_default())
    }
}

fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[u8; LENGTH], D::Error> {
    parse(&String::deserialize(deserializer)?).ok_or_else(|| de::Error::custom("not an id"))
}

fn parse(text: &str) -> Option<[u8; LENGTH]> {
    let bytes: [u8; LENGTH] = text.as_bytes().try_into().ok()?;
    bytes.iter().all(|byte| ALPHABET.contains(byte)).then_some(bytes)
}
