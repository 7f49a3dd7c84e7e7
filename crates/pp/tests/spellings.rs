//! Tokens that have more than one spelling.

use usn_base::Dialect;

fn preprocessed(text: &str) -> Option<String> {
    let text = format!("#define TEXT(x) #x\n#define EXPANDED(x) TEXT(x)\n#define JOIN(a, b) a##b\n{text}\n");
    let tokens = usn_pp::preprocess_text(&text, Dialect::default()).ok()?.tokens;
    let words: Vec<_> = tokens
        .spellings
        .iter()
        .map(|&symbol| tokens.symbols.text(symbol))
        .collect();
    Some(words.join(" "))
}

#[test]
fn a_digraph_keeps_its_spelling_for_the_operators_of_macros() {
    for (text, result) in [
        ("TEXT(<: :> <% %> %: %:%: [ <::a)", r#""<: :> <% %> %: %:%: [ <::a""#),
        ("%:define OPEN <%\nEXPANDED(OPEN)", r#""<%""#),
        ("EXPANDED(JOIN(<, :)) EXPANDED(JOIN(%:, %:))", r#""<:" "%:%:""#),
        ("%:if 0\n%:else\n<% <: :> %>\n%:endif", "{ [ ] }"),
    ] {
        assert_eq!(preprocessed(text).as_deref(), Some(result));
    }
    assert_eq!(preprocessed("EXPANDED(JOIN(%:, #))"), None);
}

#[test]
fn nullability_is_dropped() {
    assert_eq!(
        preprocessed("int *_Nonnull a, *_Nullable b").as_deref(),
        Some("int * a , * b")
    );
}
