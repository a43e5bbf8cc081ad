//! Checks the order of tokens with masks, and pairs the brackets.

use std::hint::select_unpredictable;

use super::{CUT_OFF, Fault, Successors, Tokens, set_bits, words};
use crate::json::masks::{CURLY_BIT, brackets};
use crate::simd::{BLOCK, Block, Lanes};

/// A fault's place is the index of a token, or their number if there are too few.
#[inline(always)]
pub(super) fn check_and_link(lanes: impl Lanes, bytes: &[u8], tokens: &mut Tokens) -> Result<(), Fault> {
    let (kinds, slots) = (tokens.kinds.as_slice(), tokens.slots.as_mut_slice());
    let mut nest = Nest { outer: Vec::new(), depth: 0, innermost: 0, root_end: None };
    let [mut after_opening, mut after_key, mut after_value, mut before_key, mut within_object] =
        <[Successors; 5]>::default();
    let mut before_value = Successors(1);
    for base in (0..kinds.len()).step_by(BLOCK) {
        let block = lanes.load(kinds, base);
        let present = u64::MAX >> (base + BLOCK).saturating_sub(kinds.len());
        let (opening, closing) = brackets(block);
        let (object_opening, object_closing) = (block.equal(b'{'), block.equal(b'}'));
        let (comma, colon, string) = (block.equal(b','), block.equal(b':'), block.equal(b'"'));
        let word = present & !(opening | closing | comma | colon | string);

        // The scan has checked the words that start with these digits.
        let mut bad_words = 0;
        for bit in set_bits(word & !block.between(b'1', b'9')) {
            bad_words |= u64::from(!words::is_valid(&bytes[slots[base + bit] as usize..])) << bit;
        }

        // Empty containers change nothing around them, so they are spared the stack.
        let empty = (object_opening & object_closing >> 1)
            | (opening & !object_opening & (closing & !object_closing) >> 1);
        let linked = (opening | closing) & !(empty | empty << 1);
        if base == 0 && opening & linked & 1 == 0 {
            nest.root_end = Some((empty & 1) as usize);
        }
        let switches = nest.pair(base, linked, opening, within_object.0 != 0, kinds, slots);
        let in_object = lanes.prefix_xor(switches) ^ within_object.0.wrapping_neg();
        let was_in_object = within_object.of(in_object);
        let fitting_closing = closing & !(linked & (was_in_object ^ object_closing));

        let wants_key = before_key.of(object_opening | comma & in_object);
        let wants_value = before_value.of(opening & !object_opening | colon | comma & !in_object);
        let key = wants_key & string;
        let wants_colon = after_key.of(key);
        let wants_separator = after_value.of(closing | word | string & !key);
        let allowed = key
            | wants_colon & colon
            | wants_value & (opening | string | word & !bad_words)
            | wants_separator & comma
            | (wants_separator | after_opening.of(opening)) & fitting_closing;

        let refused = present & !allowed;
        let first_refused = if refused == 0 { usize::MAX } else { base + refused.trailing_zeros() as usize };
        if let Some(end) = nest.root_end
            && end + 1 < kinds.len()
            && end < first_refused
        {
            return Err(Fault { at: end + 1, problem: "there is more after the end of the document" });
        }
        if refused != 0 {
            let is_among = |mask: u64| mask >> refused.trailing_zeros() & 1 != 0;
            let problem = match () {
                () if is_among(wants_key) => "expected a key in double quotes",
                () if is_among(wants_colon) => "expected `:`",
                () if is_among(wants_value & word) => words::INVALID,
                () if is_among(wants_value) => "expected a value",
                () if is_among(was_in_object) => "expected `,` or `}`",
                () => "expected `,` or `]`",
            };
            return Err(Fault { at: first_refused, problem });
        }
    }
    nest.root_end.map(drop).ok_or(Fault { at: kinds.len(), problem: CUT_OFF })
}

/// The containers that are open.
struct Nest {
    /// At each depth, the container around the one that is open there. Then spare room.
    outer: Vec<u32>,
    depth: usize,
    innermost: u32,
    /// The last token of the document's value.
    root_end: Option<usize>,
}

impl Nest {
    /// Links the `brackets` among the tokens from `base` on, opening and closing ones by the same
    /// instructions. Gives those that lead from an array to an object or back.
    #[inline(always)]
    fn pair(
        &mut self,
        base: usize,
        brackets: u64,
        opening: u64,
        mut in_object: bool,
        kinds: &[u8],
        slots: &mut [u32],
    ) -> u64 {
        if self.root_end.is_some() {
            return 0;
        }
        if self.outer.len() <= self.depth + BLOCK {
            self.outer.resize(2 * (self.depth + BLOCK), 0);
        }
        let (stack, slots) = (self.outer.as_mut_slice(), &mut slots[..kinds.len()]);
        let (mut depth, mut innermost, mut switches) = (self.depth, self.innermost, 0);
        for bit in set_bits(brackets) {
            let (token, opens) = ((base + bit) as u32, opening >> bit & 1 != 0);
            let outer = stack[depth];
            stack[depth + 1] = innermost;
            // After an opening bracket, both of these are written again.
            slots[innermost as usize] = token - innermost;
            slots[token as usize] = token - outer;
            innermost = select_unpredictable(opens, token, outer);
            depth = depth + 2 * usize::from(opens) - 1;
            let is_object = kinds[innermost as usize] & CURLY_BIT != 0;
            switches |= u64::from(is_object != std::mem::replace(&mut in_object, is_object)) << bit;
            if depth == 0 {
                self.root_end = Some(token as usize);
                break;
            }
        }
        (self.depth, self.innermost) = (depth, innermost);
        switches
    }
}
