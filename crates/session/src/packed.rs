//! A lab's block together with its bytes, so that a job neither copies the block nor encodes it again.
//!
//! Only the build ever packs one, which keeps the code that clones and encodes each view out of the lessons' wasm.

use crate::wire;
use bytes::Bytes;
use lab::{Placed, Spec};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use views::{AnyView, Block};

/// Cloning is cheap. It is serialised as its bytes alone.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Bytes", try_from = "Bytes")]
pub struct PackedBlock {
    pub(crate) spec: Rc<Spec>,
    pub(crate) views: Rc<[Placed<AnyView>]>,
    bytes: Bytes,
}

impl PackedBlock {
    fn new(Block { spec, views }: Block, bytes: Bytes) -> Self {
        Self { spec: spec.into(), views: views.into(), bytes }
    }

    /// A copy that can be changed.
    pub fn unpacked(&self) -> Block {
        Block { spec: Spec::clone(&self.spec), views: self.views.to_vec() }
    }
}

impl From<Block> for PackedBlock {
    fn from(block: Block) -> Self {
        let bytes = wire::to_bytes(&block).into();
        Self::new(block, bytes)
    }
}

impl From<PackedBlock> for Bytes {
    fn from(block: PackedBlock) -> Self {
        block.bytes
    }
}

impl TryFrom<Bytes> for PackedBlock {
    type Error = &'static str;

    fn try_from(bytes: Bytes) -> Result<Self, Self::Error> {
        Ok(Self::new(wire::from_bytes(&bytes).ok_or("not a lab's block")?, bytes))
    }
}
