//! The option that silences a kind of finding.

use usn::Diagnostic;

#[derive(clap::Args)]
pub struct Silence {
    /// Silence the findings with this code, as `// usn: ignore[CODE]` does on a finding's line or the line above
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = known_code)]
    pub ignore: Vec<String>,
}

fn known_code(text: &str) -> Result<String, &'static str> {
    let code = text.to_uppercase();
    Diagnostic::meaning_of(&code)
        .map(|_| code)
        .ok_or("no diagnostic has this code; one looks like U0104")
}
