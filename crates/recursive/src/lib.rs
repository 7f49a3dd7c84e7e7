//! The attribute that `usn_base` exports as `recursive`. Rust wants an attribute in a crate of its own.

use proc_macro::{Delimiter, Group, TokenStream, TokenTree};

/// Runs a function's body through `usn_base::stack::descend`.
#[proc_macro_attribute]
pub fn recursive(_: TokenStream, function: TokenStream) -> TokenStream {
    let tokens = |text: &str| text.parse::<TokenStream>().expect("it is Rust").into_iter();
    let group = |delimiter, inside: TokenStream| TokenTree::from(Group::new(delimiter, inside));
    let mut signature: Vec<TokenTree> = function.into_iter().collect();
    let closure = group(
        Delimiter::Parenthesis,
        tokens("move ||").chain(signature.pop()).collect(),
    );
    let body = group(
        Delimiter::Brace,
        tokens("::usn_base::stack::descend").chain([closure]).collect(),
    );
    signature.into_iter().chain([body]).collect()
}
