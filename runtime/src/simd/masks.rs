//! A scan that other crates can call, as the generic ones must be inlined here.

use super::{BLOCK, Block, Instructions, Lanes, with_lanes};

/// Marks where `bytes` has any of `wanted`: bit `i` of `masks[n]` is about the byte at `start + 64 * n + i`.
/// Bytes past the end count as zero.
pub fn byte_masks(
    instructions: Instructions,
    bytes: &[u8],
    start: usize,
    wanted: [u8; 4],
    masks: &mut [u64],
) {
    let [a, b, c, d] = wanted;
    with_lanes!(instructions, lanes => {
        for (index, mask) in masks.iter_mut().enumerate() {
            let block = lanes.load(bytes, start + index * BLOCK);
            *mask = block.equal(a) | block.equal(b) | block.equal(c) | block.equal(d);
        }
    })
}
