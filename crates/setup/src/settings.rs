//! The options of a recording. Each is an environment variable, and a flag of `nvtxide record`
//! that sets it.

pub const OUTPUT: &str = "NVTXIDE_OUTPUT";
/// The folder where none is named.
pub const DEFAULT_OUTPUT: &str = "nvtxide-trace";
pub const WRITER_LIBRARY: &str = "NVTXW3_LIBRARY";
pub const INJECTION_PATH: &str = "NVTX_INJECTION64_PATH";
pub const TOOLS: &str = "NVTXIDE_TOOLS";
/// What `NVTX_INJECTION64_PATH` really holds, where the preloaded `getenv` says otherwise.
pub const DISPLACED_TOOL: &str = "NVTXIDE_DISPLACED_TOOL";
pub const FORCE: &str = "NVTXIDE_FORCE";
const MAX_SIZE: &str = "NVTXIDE_MAX_SIZE";

/// Room for the header, one thread and two sealed blocks.
const MIN_SIZE: u64 = 512 << 10;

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
        apply: |settings, text| {
            settings.include = list(text);
            Ok(())
        },
        ..SWITCH
    },
    Setting {
        flag: "exclude-domains",
        variable: "NVTXIDE_EXCLUDE_DOMAINS",
        value: Some("NAMES"),
        is_list: true,
        help: "Record all but these domains",
        apply: |settings, text| {
            settings.exclude = list(text);
            Ok(())
        },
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
        variable: MAX_SIZE,
        value: Some("SIZE"),
        help: "Stop when a process's trace reaches this size, such as 200M or 2G",
        apply: |settings, text| {
            let bytes = size(text).filter(|&bytes| bytes >= MIN_SIZE);
            // Whoever asked for a limit must not be left with none.
            settings.max_size = Some(bytes.unwrap_or(MIN_SIZE));
            bytes.map(drop).ok_or("a size of at least 512K, such as 200M or 2G")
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
        help: "Join the latest run in the folder, instead of beginning a new one",
        apply: |settings, text| switch(text).map(|on| settings.append = on),
        ..SWITCH
    },
    Setting {
        flag: "force",
        variable: FORCE,
        help: "Delete the earlier runs in the folder that have finished",
        apply: |settings, text| switch(text).map(|on| settings.force = on),
        ..SWITCH
    },
];

impl Settings {
    /// The settings of a recorded program. A bad one costs a line on stderr.
    pub fn from_environment() -> Self {
        Self::read(
            |setting| Some(nvtxide_os::setting(setting.variable)?.to_string_lossy().into_owned()),
            |setting| setting.variable.to_owned(),
            |problem| {
                let remedy =
                    if problem.starts_with(MAX_SIZE) { "using 512K" } else { "ignoring it" };
                nvtxide_os::warn(format_args!("{problem}; {remedy}"));
            },
        )
    }

    /// Reads every setting that `value_of` gives a text for. `complain` gets what is wrong with a
    /// bad one.
    pub fn read(
        value_of: impl Fn(&Setting) -> Option<String>,
        spell: fn(&Setting) -> String,
        mut complain: impl FnMut(String),
    ) -> Self {
        let value_of = |setting: &Setting| {
            let text = value_of(setting)?;
            let text = text.trim().trim_end_matches(',').trim_end();
            (!text.is_empty()).then(|| text.to_owned())
        };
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

    pub fn filters_domains(&self) -> bool {
        !self.include.is_empty() || !self.exclude.is_empty()
    }

    /// `None` is the default domain.
    pub fn records_domain(&self, name: Option<&[u8]>) -> bool {
        let name = name.unwrap_or(b"default");
        let is_in = |names: &[String]| names.iter().any(|listed| listed.as_bytes() == name);
        (self.include.is_empty() || is_in(&self.include)) && !is_in(&self.exclude)
    }
}

fn switch(text: &str) -> Result<bool, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "true" | "t" | "yes" | "y" | "on" => Ok(true),
        "0" | "false" | "f" | "no" | "n" | "off" => Ok(false),
        _ => Err("1 or 0, true or false, yes or no, or on or off"),
    }
}

fn list(text: &str) -> Vec<String> {
    text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

/// K, M, G and T are powers of 1024, with or without `i`, `B` or both.
fn size(text: &str) -> Option<u64> {
    let text = text.to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = match unit.strip_suffix('B').unwrap_or(unit) {
        "" => 0,
        "K" | "KI" => 1,
        "M" | "MI" => 2,
        "G" | "GI" => 3,
        "T" | "TI" => 4,
        _ => return None,
    };
    let (whole, fraction) = number.trim().split_once('.').unwrap_or((number.trim(), ""));
    let digits: u128 = [whole, fraction].concat().parse().ok()?;
    let scale = 10u128.checked_pow(fraction.len() as u32)?;
    (digits.checked_mul(1 << (10 * power))? / scale).try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::{Settings, size};

    fn read(given: &[(&str, &str)]) -> (Settings, Vec<String>) {
        let mut problems = Vec::new();
        let settings = Settings::read(
            |setting| given.iter().find(|it| it.0 == setting.flag).map(|it| it.1.to_owned()),
            |setting| setting.flag.to_owned(),
            |problem| problems.push(problem),
        );
        (settings, problems)
    }

    #[test]
    fn values_as_people_type_them() {
        let alike: [(&str, &[&str]); 7] = [
            ("paused", &["1", "True", "yes", "ON", " true ", "Y", "1,", "on\r"]),
            ("paused", &["", "0", "False", "no", "OFF", " "]),
            ("max-size", &["1G", "1Gi", "1 GB", "1gib ", "1024m", "1.0G,", "1073741824"]),
            ("include-domains", &["a,b", "a, b", "a,b,", " a,,b , "]),
            ("exclude-domains", &["", ",", " "]),
            ("capture-range", &["step", "step ", "step,"]),
            ("force", &["1", "TRUE"]),
        ];
        for (flag, texts) in alike {
            let (expected, _) = read(&[(flag, texts[0])]);
            assert_eq!(expected == Settings::default(), texts[0].is_empty());
            for text in texts {
                assert_eq!(read(&[(flag, text)]), (expected.clone(), vec![]), "{flag}={text:?}");
            }
        }
    }

    #[test]
    fn a_bad_size_is_still_a_limit() {
        for text in ["lots", "1,5G", "100K", "0", "-1", "1e9"] {
            let (settings, problems) = read(&[("max-size", text)]);
            assert_eq!((settings.max_size, problems.len()), (Some(512 << 10), 1), "{text}");
        }
    }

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
