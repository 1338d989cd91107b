//! Turning a call's payloads into tokens, and lifting the fields that describe the event itself.

use super::details::{Details, Scratch};
use super::domain::Domain;
use super::text::{Text, append_utf8};
use super::unkept::Unkept;
use crate::abi::*;
use crate::schema::{
    Entry, Enum, Failure, Flex, Group, Moment, Role, Scalar, Sink, Types, Walk, unsigned,
};
use nvtxide_format::token::{Number, Token};
use nvtxide_format::v1::record::{MAX_BLOB, Payload};

/// The schemas and enums of all domains. Their labels are registered strings.
pub static TYPES: Types = Types::new();

#[derive(Clone, Copy)]
pub struct Timestamp {
    pub time: i64,
    pub clock: u64,
}

pub struct Encoded {
    pub details: Details,
    /// Of a deferred event: the start or the only time, and the end.
    pub times: [Option<Timestamp>; 2],
    pub is_range: bool,
}

/// Gives the tokens that an [`Encoder`] would for one flat struct, in a third of the time.
#[inline(never)]
pub fn encode_flat(
    domain: Domain,
    list: &[crate::schema::Payload<'_>],
    scratch: &mut Scratch,
) -> Option<()> {
    let [data] = list else { return None };
    scratch.tokens.truncate(0);
    scratch.put(Token::Fields).then_some(())?;
    {
        TYPES.show_flat(
            domain.0.into(),
            data,
            #[inline(always)]
            |label, value| (scratch.put(Token::Key(label)) && scratch.put(value)).then_some(()),
        )?;
    }
    scratch.put(Token::End).then_some(())
}

pub struct Encoder<'a> {
    scratch: &'a mut Scratch,
    result: Encoded,
    is_deferred: bool,
    /// How many groups are open. The event's own fields are at 1.
    nesting: usize,
    is_too_large: bool,
}

impl<'a> Encoder<'a> {
    pub fn new(details: Details, scratch: &'a mut Scratch, is_deferred: bool) -> Self {
        scratch.tokens.truncate(0);
        let result = Encoded { details, times: [None; 2], is_range: false };
        Self { scratch, result, is_deferred, nesting: 1, is_too_large: false }
    }

    /// The fields of all payloads make one object. A lone payload of a predefined type is a value.
    pub fn encode(
        mut self,
        domain: Domain,
        list: &[crate::schema::Payload<'_>],
        flex: Option<Flex<'_>>,
    ) -> Encoded {
        let shown = list.iter().filter(|data| data.schemaId != NVTX_TYPE_PAYLOAD_SCHEMA_REFERENCED);
        let is_bare =
            matches!(list, [only] if TYPES.schema(domain.0.into(), only.schemaId).is_none());
        if !is_bare {
            self.put(Token::Fields);
        }
        let empty = self.scratch.tokens.len();
        for data in shown {
            let before = self.scratch.tokens.len();
            let mut walk = Walk::new(&TYPES, domain.0.into(), list, flex, &mut self);
            let failure = walk.payload(data, !is_bare).err();
            self.is_too_large |= self.scratch.tokens.len() >= MAX_BLOB;
            if std::mem::take(&mut self.is_too_large) || failure.is_some() {
                self.scratch.tokens.truncate(before);
                self.nesting = 1;
                match failure {
                    Some(Failure::UnknownSchema) => Unkept::UnknownSchema.count(),
                    _ => Unkept::BadPayload.count(),
                }
            }
        }
        if self.scratch.tokens.len() > empty {
            if !is_bare {
                self.put(Token::End);
            }
            self.result.details.payload = match Token::decode(&mut &self.scratch.tokens[..]) {
                Some(Token::Number(number)) => Payload::Number(number),
                _ => Payload::Attached,
            };
        }
        self.result
    }

    #[inline(always)]
    fn put(&mut self, token: Token<'_>) {
        self.is_too_large |= !self.scratch.put(token);
    }

    /// Takes the field that starts at `mark` for the event itself, if its value is fit for that.
    fn lift(&mut self, entry: &Entry, mark: usize) -> Option<()> {
        let field = &mut self.scratch.tokens.get(mark..)?;
        let (_key, value) = (Token::decode(field)?, Token::decode(field)?);
        let Encoded { details, times, is_range } = &mut self.result;
        match (entry.role, value) {
            (Role::Message, Token::String(string)) => details.message = Text::Registered(string),
            (Role::Message, Token::Text(text)) => {
                self.scratch.text.truncate(0);
                self.scratch.text.extend(text)?;
                details.message = Text::Buffered;
            }
            (Role::Category, Token::Number(number)) => details.category = number.bits as u32,
            (Role::Color, Token::Number(number)) => details.color = Some(number.bits as u32),
            (Role::Time, Token::Number(number)) if self.is_deferred => {
                let (is_end, clock) = (entry.moment == Moment::End, entry.semantics.time_domain);
                let of_range = is_end || entry.moment == Moment::Begin;
                let is_second = is_end || (of_range && times[0].is_some());
                times[usize::from(is_second)] = Some(Timestamp { time: number.bits as i64, clock });
                *is_range |= of_range;
            }
            _ => return None,
        }
        Some(())
    }
}

impl Sink for Encoder<'_> {
    type Mark = usize;

    #[inline(always)]
    fn begin_field(&mut self, entry: &Entry) -> usize {
        let mark = self.scratch.tokens.len();
        self.put(Token::Key(entry.label));
        mark
    }

    #[inline(always)]
    fn end_field(&mut self, entry: &Entry, mark: usize) {
        let is_lifted =
            entry.role != Role::Data && self.nesting == 1 && self.lift(entry, mark).is_some();
        if is_lifted || entry.is_hidden {
            self.scratch.tokens.truncate(mark);
        }
    }

    fn open(&mut self, group: Group) {
        self.nesting += 1;
        self.put(if group == Group::List { Token::List } else { Token::Fields });
    }

    fn close(&mut self) {
        self.nesting -= 1;
        self.put(Token::End);
    }

    #[inline(always)]
    fn scalar(&mut self, scalar: Scalar, bytes: &[u8]) {
        match (scalar.number(bytes), scalar) {
            (Some(number), _) => self.put(Token::Number(number)),
            (None, Scalar::StringHandle) => match Text::of_handle(unsigned(bytes)) {
                Text::Registered(string) => self.put(Token::String(string)),
                _ => self.put(Token::Null),
            },
            (None, _) => self.bytes(bytes),
        }
    }

    fn text(&mut self, unit: usize, bytes: &[u8]) {
        if unit == 1 {
            return self.put(Token::Text(bytes));
        }
        self.put(Token::Text(&[]));
        let tokens = &mut self.scratch.tokens;
        let (start, units) = (tokens.len(), bytes.chunks_exact(unit).map(unsigned));
        let converted = match unit {
            _ if self.is_too_large || start + 2 * bytes.len() >= MAX_BLOB => None,
            2 => append_utf8(tokens, char::decode_utf16(units.map(|it| it as u16)).map(Result::ok)),
            _ => append_utf8(tokens, units.map(|it| char::from_u32(it as u32))),
        };
        if converted.is_none() {
            self.is_too_large = true;
            return;
        }
        let mut head = [0; Token::MAX_HEAD];
        let (length, _) = Token::Text(&tokens[start..]).encode(&mut head);
        tokens[start - length..start].copy_from_slice(&head[..length]);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.put(Token::Bytes(bytes));
    }

    fn enumerated(&mut self, names: &Enum, bytes: &[u8]) {
        let mut value = unsigned(bytes);
        if let Some(label) = names.label_of(value) {
            return self.put(Token::String(label));
        }
        let whole = value;
        let flags = names.values.iter().filter(|it| it.is_flag && it.value != 0);
        let mut flags = flags.filter(|flag| whole & flag.value == flag.value).peekable();
        if flags.peek().is_none() {
            return self.put(Token::Number(Number::unsigned(value)));
        }
        self.put(Token::Flags);
        for flag in flags {
            self.put(Token::String(flag.label));
            value &= !flag.value;
        }
        if value != 0 {
            self.put(Token::Number(Number::unsigned(value)));
        }
        self.put(Token::End);
    }

    fn unregistered(&mut self) {
        Unkept::UnknownType.count();
    }

    fn missing(&mut self) {
        self.put(Token::Null);
    }
}
