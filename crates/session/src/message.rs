//! What passes between the page and its workers.

use crate::{Answer, Job, wire};
use errand::{Errand, Reply};

/// These are not generic, so that serde's code for them is compiled in this crate, which is optimised for size.
pub trait Message: Sized {
    fn to_bytes(&self) -> Vec<u8>;
    fn from_bytes(bytes: &[u8]) -> Option<Self>;
}

macro_rules! messages {
    ($($kind:ty),*) => {$(
        impl Message for $kind {
            fn to_bytes(&self) -> Vec<u8> {
                wire::to_bytes(self)
            }

            fn from_bytes(bytes: &[u8]) -> Option<Self> {
                wire::from_bytes(bytes)
            }
        }
    )*};
}

messages!(Job, Answer, Errand, Reply);
