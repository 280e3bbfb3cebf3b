//! Go's calendar in UTC, and the date formats that Argo CD reads and writes.

mod parse;

pub use parse::parse_rfc3339;

const DAY: i64 = 86_400;
/// Go counts unsigned from 1 March of this many years before year 0, and wraps around before that.
const YEARS_BEFORE_ZERO: i64 = 292_277_022_400;
const DAYS_IN_400_YEARS: u64 = 146_097;
const SECONDS_BEFORE_1970: u64 =
    (YEARS_BEFORE_ZERO as u64 / 400 * DAYS_IN_400_YEARS + 719_468) * DAY as u64;

const WEEKDAYS: [&str; 7] = [
    "Sunday",
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
];
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// `time.Date(…, time.UTC).Unix()`. A field out of range carries into the next; overflow wraps.
pub fn unix(year: i64, month: i64, day: i64, hour: i64, min: i64, sec: i64) -> i64 {
    let min = min.wrapping_add(sec.div_euclid(60));
    let hour = hour.wrapping_add(min.div_euclid(60));
    let clock = hour
        .wrapping_mul(3600)
        .wrapping_add(min.rem_euclid(60) * 60 + sec.rem_euclid(60));

    // Years start in March here, which puts the leap day last.
    let months = i128::from(month.wrapping_sub(1)) - 2;
    let years = (i128::from(year) + months.div_euclid(12) + i128::from(YEARS_BEFORE_ZERO)) as u64;
    let days = days_in_years(years).wrapping_add(days_in_months(months.rem_euclid(12) as u64));
    let days = days.wrapping_add_signed(day).wrapping_sub(1);
    (days
        .wrapping_mul(DAY as u64)
        .wrapping_sub(SECONDS_BEFORE_1970) as i64)
        .wrapping_add(clock)
}

fn days_in_years(years: u64) -> u64 {
    years
        .wrapping_mul(365)
        .wrapping_add(years / 4 - years / 100 + years / 400)
}

/// The days in the first `months` months from March.
fn days_in_months(months: u64) -> u64 {
    (153 * months + 2) / 5
}

/// A moment as the calendar and clock show it in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Civil {
    pub year: i64,
    /// January is 1.
    pub month: i64,
    pub day: i64,
    pub hour: i64,
    pub min: i64,
    pub sec: i64,
    /// Sunday is 0, so Lua's `wday` is one more.
    pub weekday: i64,
}

impl Civil {
    pub fn from_unix(unix: i64) -> Self {
        let seconds = SECONDS_BEFORE_1970.wrapping_add_signed(unix);
        let (days, clock) = (seconds / DAY as u64, (seconds % DAY as u64) as i64);
        let mut years = days * 400 / DAYS_IN_400_YEARS + 1;
        while days_in_years(years) > days {
            years -= 1;
        }
        let day_of_year = days - days_in_years(years);
        let months = (5 * day_of_year + 2) / 153;
        Self {
            year: (years + (months + 2) / 12) as i64 - YEARS_BEFORE_ZERO,
            month: (months as i64 + 2) % 12 + 1,
            day: (day_of_year - days_in_months(months)) as i64 + 1,
            hour: clock / 3600,
            min: clock / 60 % 60,
            sec: clock % 60,
            weekday: ((days + 3) % 7) as i64,
        }
    }
}

/// The text of `os.date(format, unix)`, which is the same in gopher-lua's `os` and in Argo CD's.
///
/// The caller removes any leading `!` and handles `*t`.
pub fn strftime(format: &[u8], unix: i64) -> Vec<u8> {
    let mut out = Vec::new();
    expand(format, &Civil::from_unix(unix), &mut out);
    out
}

fn expand(format: &[u8], time: &Civil, out: &mut Vec<u8>) {
    let two_digits = |value: i64| [b'0' + (value / 10) as u8, b'0' + (value % 10) as u8];
    let month = MONTHS[time.month as usize - 1].as_bytes();
    let mut bytes = format.iter().copied();
    while let Some(byte) = bytes.next() {
        if byte != b'%' {
            out.push(byte);
            continue;
        }
        match bytes.next() {
            None | Some(b'%') => out.push(b'%'),
            // gopher-lua's layout for `%a` is misspelt, so Go copies it.
            Some(b'a') => out.extend(b"mon"),
            Some(b'A') => out.extend(WEEKDAYS[time.weekday as usize].as_bytes()),
            Some(b'b') => out.extend(&month[..3]),
            Some(b'B') => out.extend(month),
            Some(b'c') => expand(b"%d %b %y %H:%M %Z", time, out),
            Some(b'd') => out.extend(two_digits(time.day)),
            Some(b'F') => expand(b"%Y-%m-%d", time, out),
            Some(b'H') => out.extend(two_digits(time.hour)),
            Some(b'I') => out.extend(two_digits((time.hour + 11) % 12 + 1)),
            Some(b'm') => out.extend(two_digits(time.month)),
            Some(b'M') => out.extend(two_digits(time.min)),
            Some(b'p') => out.extend(if time.hour < 12 { b"AM" } else { b"PM" }),
            Some(b'P') => out.extend(if time.hour < 12 { b"am" } else { b"pm" }),
            Some(b'S') => out.extend(two_digits(time.sec)),
            Some(b'w') => out.push(b'0' + time.weekday as u8),
            Some(b'x') => expand(b"%H/%M/%S", time, out),
            Some(b'X') => expand(b"%H:%M:%S", time, out),
            Some(b'y') => out.extend(two_digits(time.year.abs() % 100)),
            Some(b'Y') if time.year < 0 => out.extend(format!("{:05}", time.year).as_bytes()),
            Some(b'Y') => out.extend(format!("{:04}", time.year).as_bytes()),
            Some(b'z') => out.extend(b"+0000"),
            Some(b'Z') => out.extend(b"UTC"),
            Some(other) => out.extend([b'%', other]),
        }
    }
}

/// `time.Unix(unix, 0).UTC().Format(time.RFC3339)`.
pub fn format_rfc3339(unix: i64) -> String {
    strftime(b"%FT%XZ", unix)
        .into_iter()
        .map(char::from)
        .collect()
}
