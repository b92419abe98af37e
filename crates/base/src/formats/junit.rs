//! JUnit XML: one suite, in which each finding is a test that failed.

use super::printable_lines;

pub struct Case {
    pub class: String,
    pub file: String,
    pub name: String,
    pub details: String,
}

/// `errors` are what could not be scanned.
pub fn document(suite: &str, cases: &[Case], errors: &[String]) -> String {
    let (failures, tests) = (cases.len(), cases.len() + errors.len());
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n\
         \t<testsuite failures=\"{failures}\" name=\"{suite}\" tests=\"{tests}\" errors=\"{}\" time=\"0\">\n",
        errors.len()
    );
    for case in cases {
        let [class, file, name, details] =
            [&case.class, &case.file, &case.name, &case.details].map(|text| escape(text));
        xml += &format!(
            "\t\t<testcase classname=\"{class}\" file=\"{file}\" name=\"{name}\" time=\"0\">\n\
             \t\t\t<failure message=\"{name}\" type=\"{class}\">{details}</failure>\n\t\t</testcase>\n"
        );
    }
    for error in errors.iter().map(|error| escape(error)) {
        xml += &format!(
            "\t\t<testcase classname=\"{suite}\" name=\"{error}\"><error message=\"{error}\"/></testcase>\n"
        );
    }
    xml + "\t</testsuite>\n</testsuites>\n"
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in printable_lines(text).chars() {
        match character {
            '&' | '<' | '>' | '"' | '\n' | '\t' => {
                escaped += &format!("&#{};", u32::from(character))
            }
            // XML has no way to write these two.
            '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}
