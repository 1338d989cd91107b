//! The options of a recording. Each is an environment variable, and a flag of `nvtxide record`
//! that sets it.

use nvtxide_format::v1::file::SLOT_SIZE;

pub const OUTPUT: &str = "NVTXIDE_OUTPUT";
pub const INJECTION_PATH: &str = "NVTX_INJECTION64_PATH";
pub const TOOLS: &str = "NVTXIDE_TOOLS";

/// Room for the header, one thread and two sealed blocks.
const MIN_SIZE: u64 = 4 * SLOT_SIZE as u64;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    include: Vec<String>,
    exclude: Vec<String>,
    pub paused: bool,
    pub capture_range: Option<String>,
    pub capture_skip: u64,
    pub capture_count: Option<u64>,
    pub max_size: Option<u64>,
    pub keep_newest: bool,
    pub append: bool,
    pub force: bool,
}

pub struct Setting {
    pub flag: &'static str,
    pub variable: &'static str,
    /// What to call the value in help. A switch has none.
    pub value: Option<&'static str>,
    /// Whether the value is a list, separated by commas.
    pub is_list: bool,
    /// The flag without which this one means nothing.
    pub needs: Option<&'static str>,
    pub help: &'static str,
    /// The error says what was expected.
    pub apply: fn(&mut Settings, &str) -> Result<(), &'static str>,
}

const SWITCH: Setting = Setting {
    flag: "",
    variable: "",
    value: None,
    is_list: false,
    needs: None,
    help: "",
    apply: |_, _| Ok(()),
};

pub static ALL: [Setting; 10] = [
    Setting {
        flag: "include-domains",
        variable: "NVTXIDE_INCLUDE_DOMAINS",
        value: Some("NAMES"),
        is_list: true,
        help: "Record only these domains; `default` is the default domain",
        apply: |settings, text| list(text).map(|names| settings.include = names),
        ..SWITCH
    },
    Setting {
        flag: "exclude-domains",
        variable: "NVTXIDE_EXCLUDE_DOMAINS",
        value: Some("NAMES"),
        is_list: true,
        help: "Record all but these domains",
        apply: |settings, text| list(text).map(|names| settings.exclude = names),
        ..SWITCH
    },
    Setting {
        flag: "paused",
        variable: "NVTXIDE_PAUSED",
        help: "Start paused, until `nvtxide resume` or the program resumes",
        apply: |settings, text| switch(text).map(|on| settings.paused = on),
        ..SWITCH
    },
    Setting {
        flag: "capture-range",
        variable: "NVTXIDE_CAPTURE_RANGE",
        value: Some("NAME"),
        help: "Record only while a range of this name is open",
        apply: |settings, text| {
            settings.capture_range = Some(text.to_owned());
            Ok(())
        },
        ..SWITCH
    },
    Setting {
        flag: "capture-skip",
        variable: "NVTXIDE_CAPTURE_SKIP",
        value: Some("N"),
        needs: Some("capture-range"),
        help: "Leave out the first N occurrences of the capture range",
        apply: |settings, text| {
            text.parse().map(|skip| settings.capture_skip = skip).or(Err("a whole number"))
        },
        ..SWITCH
    },
    Setting {
        flag: "capture-count",
        variable: "NVTXIDE_CAPTURE_COUNT",
        value: Some("N"),
        needs: Some("capture-range"),
        help: "Keep N occurrences of the capture range, instead of all",
        apply: |settings, text| {
            let count = text.parse().ok().filter(|&count| count > 0);
            settings.capture_count = Some(count.ok_or("a whole number above 0")?);
            Ok(())
        },
        ..SWITCH
    },
    Setting {
        flag: "max-size",
        variable: "NVTXIDE_MAX_SIZE",
        value: Some("SIZE"),
        help: "Stop when a process's trace reaches this size, such as 200M or 2G",
        apply: |settings, text| {
            let bytes = size(text).filter(|&bytes| bytes >= MIN_SIZE);
            settings.max_size = Some(bytes.ok_or("a size of at least 512K, such as 200M or 2G")?);
            Ok(())
        },
        ..SWITCH
    },
    Setting {
        flag: "keep-newest",
        variable: "NVTXIDE_KEEP_NEWEST",
        needs: Some("max-size"),
        help: "At the maximum size, go on and drop the oldest events: a flight recorder",
        apply: |settings, text| switch(text).map(|on| settings.keep_newest = on),
        ..SWITCH
    },
    Setting {
        flag: "append",
        variable: "NVTXIDE_APPEND",
        help: "Add to an earlier trace in the folder",
        apply: |settings, text| switch(text).map(|on| settings.append = on),
        ..SWITCH
    },
    Setting {
        flag: "force",
        variable: "NVTXIDE_FORCE",
        help: "Delete an earlier trace in the folder",
        apply: |settings, text| switch(text).map(|on| settings.force = on),
        ..SWITCH
    },
];

impl Settings {
    /// Reads every setting that `value_of` gives a text for. A bad one is left at its default, and
    /// `complain` gets what is wrong with it.
    pub fn read(
        value_of: impl Fn(&Setting) -> Option<String>,
        spell: fn(&Setting) -> String,
        mut complain: impl FnMut(String),
    ) -> Self {
        let value_of = |setting: &Setting| value_of(setting).filter(|text| !text.is_empty());
        let mut settings = Self::default();
        for setting in &ALL {
            let Some(text) = value_of(setting) else { continue };
            let is_off = setting.value.is_none() && switch(&text) == Ok(false);
            let needed = ALL.iter().find(|other| Some(other.flag) == setting.needs);
            if let Some(needed) = needed.filter(|needed| !is_off && value_of(needed).is_none()) {
                complain(format!("{} needs {}", spell(setting), spell(needed)));
            } else if let Err(expected) = (setting.apply)(&mut settings, &text) {
                complain(format!("{} must be {expected}, not {text:?}", spell(setting)));
            }
        }
        settings
    }

    /// `None` is the default domain.
    pub fn records_domain(&self, name: Option<&[u8]>) -> bool {
        let name = name.unwrap_or(b"default");
        let is_in = |names: &[String]| names.iter().any(|listed| listed.as_bytes() == name);
        (self.include.is_empty() || is_in(&self.include)) && !is_in(&self.exclude)
    }
}

fn switch(text: &str) -> Result<bool, &'static str> {
    match text {
        "1" | "true" => Ok(true),
        "0" | "false" => Ok(false),
        _ => Err("1 or 0"),
    }
}

fn list(text: &str) -> Result<Vec<String>, &'static str> {
    let names: Vec<_> = text.split(',').map(|name| name.trim().to_owned()).collect();
    if names.iter().any(String::is_empty) { Err("names separated by commas") } else { Ok(names) }
}

/// K, M, G and T are powers of 1024, with or without `B` or `iB`.
fn size(text: &str) -> Option<u64> {
    let text = text.to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|known| *known == unit)?;
    let (whole, fraction) = number.trim().split_once('.').unwrap_or((number.trim(), ""));
    let digits: u128 = [whole, fraction].concat().parse().ok()?;
    let scale = 10u128.checked_pow(fraction.len() as u32)?;
    (digits.checked_mul(1 << (10 * power))? / scale).try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::size;

    #[test]
    fn sizes() {
        assert_eq!(size("1000"), Some(1000));
        assert_eq!(size("512k"), Some(512 << 10));
        assert_eq!(size("1.5 GiB"), Some(3 << 29));
        assert_eq!(size("2MB"), Some(2 << 20));
        for bad in ["", "M", "-1M", "1X", "1.2.3M", "99999999T"] {
            assert_eq!(size(bad), None, "{bad}");
        }
    }
}
