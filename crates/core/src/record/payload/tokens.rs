//! Turning a call's payloads into tokens, and lifting the fields that describe the event itself.

use super::{TYPES, Whereabouts};
use crate::abi::*;
use crate::os::PageVec;
use crate::record::details::{Details, Message, append_utf8};
use crate::record::file::Unkept;
use crate::record::names::{Domain, Namespace, STRINGS};
use crate::record::scopes;
use crate::schema::{self, Entry, Enum, Failure, Flex, Group, Role, Scalar, Sink, Walk, unsigned};
use nvtxide_format::record::{MAX_BLOB, Payload};
use nvtxide_format::token::{MAX_KEY, Number, Token};
use std::ops::Range;

pub struct Encoded<'a> {
    pub details: Details<'a>,
    /// Of a deferred event.
    pub whereabouts: Option<Whereabouts>,
}

/// Appends a token, if it fits in a record and in memory.
#[inline(always)]
pub fn put_token(out: &mut PageVec<u8>, token: Token<'_>) -> bool {
    let mut bytes = &[][..];
    let head = out.extend_in_place(|head| {
        let length;
        (length, bytes) = token.encode(head);
        length
    });
    head.is_some()
        && (bytes.is_empty() || (out.len() + bytes.len() < MAX_BLOB && out.extend(bytes).is_some()))
}

/// The text of an entry's name. One that has none is empty.
pub fn key_of(label: u32) -> &'static [u8] {
    let text = Message::Registered(label).text();
    &text[..text.len().min(MAX_KEY)]
}

pub struct TokenWriter<'a> {
    tokens: &'a mut PageVec<u8>,
    result: Encoded<'a>,
    space: Namespace,
    /// Where among the tokens the field lies that is the event's message, and how long its text is.
    message: Option<(Range<usize>, usize)>,
    /// The handle that was shown last.
    string: Option<u32>,
    /// How many groups are open. The event's own fields are at 1.
    nesting: usize,
    is_too_large: bool,
}

impl<'a> TokenWriter<'a> {
    /// For a deferred event, `whereabouts` is what is known before its payloads are read.
    pub fn new(
        details: Details<'a>,
        tokens: &'a mut PageVec<u8>,
        whereabouts: Option<Whereabouts>,
    ) -> Self {
        tokens.truncate(0);
        let result = Encoded { details, whereabouts };
        Self {
            tokens,
            result,
            space: Domain::DEFAULT.into(),
            message: None,
            string: None,
            nesting: 1,
            is_too_large: false,
        }
    }

    /// The fields of all payloads make one object. A lone payload of a predefined type is a value.
    pub fn encode(
        mut self,
        space: Namespace,
        list: &[schema::Payload<'_>],
        flex: Option<Flex<'_>>,
    ) -> Encoded<'a> {
        self.space = space;
        let shown = list
            .iter()
            .filter(|data| data.size != 0 && data.schemaId != NVTX_TYPE_PAYLOAD_SCHEMA_REFERENCED);
        let is_bare = matches!(list, [only] if TYPES.schema(space.key(), only.schemaId).is_none());
        if !is_bare {
            self.put(Token::Fields);
        }
        let empty = self.tokens.len();
        for data in shown {
            let before = self.tokens.len();
            let mut walk = Walk::new(&TYPES, space.key(), list, flex, &mut self);
            let failure = walk.payload(data, !is_bare).err();
            self.is_too_large |= self.tokens.len() >= MAX_BLOB;
            if std::mem::take(&mut self.is_too_large) || failure.is_some() {
                self.tokens.truncate(before);
                self.message.take_if(|(field, _)| field.start >= before);
                self.nesting = 1;
                match failure {
                    Some(Failure::UnknownSchema) => Unkept::UnknownSchema.count(),
                    _ => Unkept::BadPayload.count(),
                }
            }
        }
        let message_bytes = self.message.as_ref().map_or(0, |(field, _)| field.len());
        let has_values = self.tokens.len() - message_bytes > empty;
        if !is_bare {
            self.put(Token::End);
        }
        // The message's field goes behind the others, which are the payload.
        let tokens: &'a mut [u8] = self.tokens;
        if let Some((field, _)) = &self.message {
            tokens[field.start..].rotate_left(field.len());
        }
        let (tokens, message) = tokens.split_at(tokens.len() - message_bytes);
        if let Some((_, length)) = self.message {
            self.result.details.message = Message::Text(&message[message.len() - length..]);
        }
        if has_values {
            self.result.details.payload = Some(match Token::decode(&mut { tokens }) {
                Some(Token::Number(number)) => Payload::Number(number),
                _ => Payload::Tokens(tokens),
            });
        }
        self.result
    }

    #[inline(always)]
    fn put(&mut self, token: Token<'_>) {
        self.is_too_large |= !put_token(self.tokens, token);
    }

    /// Takes the field that starts at `mark` for the event's message, if it is a text.
    fn hold_message(&mut self, mut mark: usize) -> Option<()> {
        let field = &mut self.tokens.get(mark..)?;
        let (_key, Token::Text(text)) = (Token::decode(field)?, Token::decode(field)?) else {
            return None;
        };
        let length = text.len();
        if let Some((earlier, _)) = self.message.take() {
            self.tokens.copy_within(earlier.end.., earlier.start);
            self.tokens.truncate(self.tokens.len() - earlier.len());
            mark -= earlier.len();
        }
        self.message = Some((mark..self.tokens.len(), length));
        Some(())
    }

    /// Takes the field that starts at `mark` for the event itself, if its value is fit for that.
    fn lift(&mut self, entry: &Entry, mark: usize) -> Option<()> {
        let field = &mut self.tokens.get(mark..)?;
        let (_key, value) = (Token::decode(field)?, Token::decode(field)?);
        let Encoded { details, whereabouts } = &mut self.result;
        match (entry.role, value) {
            (Role::Message, Token::Text(_)) => {
                details.message = Message::Registered(self.string?);
            }
            (Role::Category, Token::Number(number)) => details.category = number.bits as u32,
            // NVTXW has this for no colour.
            (Role::Color, Token::Number(Number { bits: 0, .. })) if whereabouts.is_some() => {}
            (Role::Color, Token::Number(number)) => details.color = Some(number.bits as u32),
            (Role::Message, Token::Null) => {}
            (_, Token::Number(number)) if whereabouts.as_mut()?.note_value(entry, number) => {}
            _ => return None,
        }
        Some(())
    }
}

impl Sink for TokenWriter<'_> {
    type Mark = usize;

    #[inline(always)]
    fn begin_field(&mut self, entry: &Entry) -> usize {
        let mark = self.tokens.len();
        self.put(Token::TextKey(key_of(entry.label)));
        self.string = None;
        mark
    }

    #[inline(always)]
    fn end_field(&mut self, entry: &Entry, mark: usize) {
        if entry.semantics.scope != NVTX_SCOPE_NONE
            && let Some(whereabouts) = &mut self.result.whereabouts
        {
            whereabouts.note_semantics(entry);
        }
        let is_own = entry.role != Role::Data && self.nesting == 1;
        if is_own && self.lift(entry, mark).is_some() {
            return self.tokens.truncate(mark);
        }
        if is_own && entry.role == Role::Message && self.hold_message(mark).is_some() {
            return;
        }
        if entry.is_hidden {
            self.tokens.truncate(mark);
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
            // Only a deferred event has a scope of its own. Any other shows the path as a field.
            (Some(id), Scalar::ScopeId)
                if self.result.whereabouts.is_none() || self.nesting > 1 =>
            {
                match scopes::text(scopes::path_of(self.space, id.bits)) {
                    [] => self.put(Token::Null),
                    path => self.put(Token::Text(path)),
                }
            }
            (Some(number), _) => self.put(Token::Number(number)),
            (None, Scalar::StringHandle) => match Message::of_handle(unsigned(bytes)) {
                Message::Registered(id) => {
                    self.string = Some(id);
                    self.put(Token::Text(STRINGS.text(id).unwrap_or(b"(unknown)")));
                }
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
        let tokens = &mut *self.tokens;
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
            return self.put(Token::Text(Message::Registered(label).text()));
        }
        let whole = value;
        let flags = names.values.iter().filter(|it| it.is_flag && it.value != 0);
        let mut flags = flags.filter(|flag| whole & flag.value == flag.value).peekable();
        if flags.peek().is_none() {
            return self.put(Token::Number(Number::unsigned(value)));
        }
        self.put(Token::Flags);
        for flag in flags {
            self.put(Token::Text(key_of(flag.label)));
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
