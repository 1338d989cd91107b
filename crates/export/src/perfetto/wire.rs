//! Appends protobuf fields to a buffer, in one pass and with no message objects.

#[derive(Default)]
pub struct Message(pub Vec<u8>);

const VARINT: u32 = 0;
const FIXED_64: u32 = 1;
const DELIMITED: u32 = 2;

impl Message {
    #[inline(always)]
    fn varint(&mut self, value: u64) {
        if value < 0x80 {
            return self.0.push(value as u8);
        }
        if value >= 1 << 56 {
            return self.long_varint(value);
        }
        // Spreads the groups of 7 bits over the bytes, with no branch for each.
        let value = value & 0x0fff_ffff | (value & 0x00ff_ffff_f000_0000) << 4;
        let value = value & 0x0000_3fff_0000_3fff | (value & 0x0fff_c000_0fff_c000) << 2;
        let value = value & 0x007f_007f_007f_007f | (value & 0x3f80_3f80_3f80_3f80) << 1;
        let unused_bytes = value.leading_zeros() / 8;
        let more_follow = 0x0080_8080_8080_8080 >> (8 * unused_bytes);
        self.0.extend_from_slice(&(value | more_follow).to_le_bytes());
        self.0.truncate(self.0.len() - unused_bytes as usize);
    }

    #[cold]
    fn long_varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }

    #[inline(always)]
    fn tag(&mut self, field: u32, wire_type: u32) {
        self.varint((field << 3 | wire_type).into());
    }

    #[inline(always)]
    pub fn uint(&mut self, field: u32, value: u64) {
        self.tag(field, VARINT);
        self.varint(value);
    }

    pub fn double(&mut self, field: u32, value: f64) {
        self.tag(field, FIXED_64);
        self.0.extend(value.to_le_bytes());
    }

    pub fn text(&mut self, field: u32, text: &str) {
        self.tag(field, DELIMITED);
        self.varint(text.len() as u64);
        self.0.extend_from_slice(text.as_bytes());
    }

    #[inline(always)]
    pub fn message(&mut self, field: u32, fill: impl FnOnce(&mut Self)) {
        self.tag(field, DELIMITED);
        let length_at = self.0.len();
        self.0.push(0);
        fill(self);
        match self.0.len() - length_at - 1 {
            length @ ..0x80 => self.0[length_at] = length as u8,
            length => self.widen_length(length_at, length),
        }
    }

    #[cold]
    fn widen_length(&mut self, at: usize, length: usize) {
        let mut wide = Self::default();
        wide.varint(length as u64);
        self.0.splice(at..=at, wide.0);
    }
}
