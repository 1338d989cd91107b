//! The numbers of the fields that we write, by message of Perfetto's trace protocol.

pub const PACKET: u32 = 1;

pub mod packet {
    pub const TIMESTAMP: u32 = 8;
    pub const SEQUENCE_ID: u32 = 10;
    pub const TRACK_EVENT: u32 = 11;
    pub const INTERNED_DATA: u32 = 12;
    pub const SEQUENCE_FLAGS: u32 = 13;
    pub const TRACK_DESCRIPTOR: u32 = 60;

    pub const FLAG_STATE_CLEARED: u64 = 1;
}

pub mod interned {
    pub const EVENT_NAMES: u32 = 2;
    pub const ID: u32 = 1;
    pub const NAME: u32 = 2;
}

pub mod event {
    pub const ARGUMENTS: u32 = 4;
    pub const TYPE: u32 = 9;
    pub const NAME_ID: u32 = 10;
    pub const TRACK: u32 = 11;
    pub const DOUBLE_VALUE: u32 = 44;
    pub const CORRELATION_ID: u32 = 52;

    pub const TYPE_BEGIN: u64 = 1;
    pub const TYPE_END: u64 = 2;
    pub const TYPE_INSTANT: u64 = 3;
    pub const TYPE_COUNTER: u64 = 4;
}

pub mod argument {
    pub const BOOL: u32 = 2;
    pub const UNSIGNED: u32 = 3;
    pub const SIGNED: u32 = 4;
    pub const DOUBLE: u32 = 5;
    pub const TEXT: u32 = 6;
    pub const NAME: u32 = 10;
    pub const FIELDS: u32 = 11;
    pub const ITEMS: u32 = 12;
}

pub mod track {
    pub const ID: u32 = 1;
    pub const NAME: u32 = 2;
    pub const PROCESS: u32 = 3;
    pub const THREAD: u32 = 4;
    pub const PARENT: u32 = 5;
    pub const COUNTER: u32 = 8;
    pub const DESCRIPTION: u32 = 14;
}

pub mod process {
    pub const PID: u32 = 1;
    pub const NAME: u32 = 6;
}

pub mod thread {
    pub const PID: u32 = 1;
    pub const TID: u32 = 2;
    pub const NAME: u32 = 5;
}

pub mod counter {
    pub const UNIT_NAME: u32 = 6;
}
