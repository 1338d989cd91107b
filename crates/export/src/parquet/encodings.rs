//! The two encodings of Parquet that the columns use. The library's writers take a column value by
//! value, which costs more than all the rest of an export, since most columns are long runs.

/// `DELTA_BINARY_PACKED` has blocks of so many steps, each with miniblocks of one bit width.
const BLOCK: usize = 128;
const MINIBLOCK: usize = 32;
/// A shorter run takes no less room as a run than packed.
const SHORTEST_RUN: usize = 24;

fn put_varint(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn put_signed(out: &mut Vec<u8>, number: i64) {
    put_varint(out, ((number << 1) ^ (number >> 63)) as u64);
}

pub fn bit_width(largest: u64) -> u32 {
    u64::BITS - largest.leading_zeros()
}

/// From the lowest bit up. There is a multiple of 8 of them.
#[inline(always)]
fn put_packed(out: &mut Vec<u8>, numbers: impl Iterator<Item = u64>, width: u32) {
    let (mut word, mut filled) = (0, 0);
    for number in numbers {
        word |= number << filled;
        filled += width;
        if filled >= u64::BITS {
            out.extend_from_slice(&word.to_le_bytes());
            filled -= u64::BITS;
            word = number.unbounded_shr(width - filled);
        }
    }
    out.extend_from_slice(&word.to_le_bytes()[..filled as usize / 8]);
}

/// `DELTA_BINARY_PACKED`.
pub fn put_deltas(out: &mut Vec<u8>, numbers: &[i64]) {
    for header in [BLOCK, BLOCK / MINIBLOCK, numbers.len()] {
        put_varint(out, header as u64);
    }
    put_signed(out, numbers.first().copied().unwrap_or(0));
    let later = numbers.get(1..).unwrap_or_default();
    for (later, earlier) in later.chunks(BLOCK).zip(numbers.chunks(BLOCK)) {
        let mut steps = [0; BLOCK];
        let mut least = i64::MAX;
        for ((step, later), earlier) in steps.iter_mut().zip(later).zip(earlier) {
            *step = later.wrapping_sub(*earlier);
            least = least.min(*step);
        }
        steps[later.len()..].fill(least);
        let excesses = steps.map(|step| step.wrapping_sub(least) as u64);
        let miniblocks = || excesses.chunks_exact(MINIBLOCK);
        put_signed(out, least);
        let widths = out.len();
        out.extend(miniblocks().map(|it| bit_width(it.iter().fold(0, |all, it| all | it)) as u8));
        for (miniblock, position) in miniblocks().zip(widths..) {
            if let width @ 1.. = out[position] {
                put_packed(out, miniblock.iter().copied(), width.into());
            }
        }
    }
}

/// `RLE`: runs of equal numbers, and stretches of packed ones. `runs` has each with its count.
pub fn put_runs(out: &mut Vec<u8>, runs: impl Iterator<Item = (u32, usize)>, width: u32) {
    let mut short = Vec::new();
    let put_short = |out: &mut Vec<u8>, short: &mut Vec<u32>| {
        if !short.is_empty() {
            put_varint(out, (short.len() as u64 / 8) << 1 | 1);
            put_packed(out, short.drain(..).map(u64::from), width);
        }
    };
    for (number, count) in runs {
        if count == 1 {
            short.push(number);
        } else if count < SHORTEST_RUN {
            short.resize(short.len() + count, number);
        } else {
            // Packed numbers come in eights.
            let lent = short.len().next_multiple_of(8) - short.len();
            short.resize(short.len() + lent, number);
            put_short(out, &mut short);
            put_varint(out, ((count - lent) as u64) << 1);
            out.extend_from_slice(&number.to_le_bytes()[..width.div_ceil(8) as usize]);
        }
    }
    short.resize(short.len().next_multiple_of(8), 0);
    put_short(out, &mut short);
}
