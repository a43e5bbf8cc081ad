//! Large buffers that go round between an archive's reader and those who use its batches.
//!
//! The allocator would hand each back to the system, and faulting it in again costs more than filling it.

use std::sync::{Arc, Mutex, PoisonError};

/// Enough for nearly any piece or segment. A buffer that has grown far past it is not kept.
const BUFFER_BYTES: usize = 2 << 20;

#[derive(Clone, Default)]
pub(super) struct Buffers(Arc<Mutex<Vec<Vec<u8>>>>);

impl Buffers {
    /// An empty one.
    pub(super) fn take(&self) -> Vec<u8> {
        let spare = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        spare.unwrap_or_else(|| Vec::with_capacity(BUFFER_BYTES))
    }

    pub(super) fn give_back(&self, mut buffer: Vec<u8>) {
        if (BUFFER_BYTES..=2 * BUFFER_BYTES).contains(&buffer.capacity()) {
            buffer.clear();
            self.0.lock().unwrap_or_else(PoisonError::into_inner).push(buffer);
        }
    }
}
