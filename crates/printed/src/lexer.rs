//! Cuts a line into words and symbols, and pairs its brackets.

use std::ops::Range;

use logos::Logos;

/// Deeper brackets are left unpaired, which bounds the parser's stack.
const DEEPEST: usize = 200;

/// The most words in the type of a cast constant, as in `(unsigned long long)1`, with its `)`.
const LONGEST_CAST: usize = 4;

#[derive(Logos, Clone, Copy, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\x0b\x0c]+")]
enum Kind {
    #[regex(r"([A-Za-z0-9_$]|[^\x00-\x7f])+")]
    // These hold brackets or spaces, and are still one word.
    #[regex(r"\(anonymous namespace\)|<unnamed>|\[abi:[A-Za-z0-9_]+\]|'(lambda|unnamed)[0-9]*'|auto:[0-9]+")]
    #[regex(r"operator ?(\(\)|\[\]|->\*?|<=>|<<=?|>>=?|[<>]=?|[-+*/%^&|~!=]+|,)")]
    #[regex(r"~[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex(r"::|->|[\x00-\x7f]", priority = 0)]
    Symbol,
}

pub struct Tokens<'t> {
    line: &'t str,
    ranges: Vec<Range<usize>>,
    kinds: Vec<Kind>,
    /// For each opening bracket that is closed, the index of its partner.
    partners: Vec<Option<usize>>,
}

impl<'t> Tokens<'t> {
    pub fn new(line: &'t str) -> Self {
        let lexed = Kind::lexer(line).spanned();
        let (kinds, ranges): (Vec<_>, Vec<_>) =
            lexed.map(|(kind, range)| (kind.unwrap_or(Kind::Symbol), range)).unzip();
        let mut tokens = Self {
            line,
            partners: vec![None; ranges.len()],
            ranges,
            kinds,
        };
        tokens.pair_brackets();
        tokens
    }

    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    /// Empty past the end.
    pub fn text(&self, at: usize) -> &'t str {
        self.ranges.get(at).map_or("", |range| &self.line[range.clone()])
    }

    /// The bytes of the line that these tokens cover.
    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.ranges[tokens.start].start..self.ranges[tokens.end - 1].end
    }

    pub fn is_word(&self, at: usize) -> bool {
        self.kinds.get(at) == Some(&Kind::Word)
    }

    /// Whether no space stands before it.
    pub fn is_joined(&self, at: usize) -> bool {
        (1..self.count()).contains(&at) && self.ranges[at - 1].end == self.ranges[at].start
    }

    pub fn partner(&self, open: usize) -> Option<usize> {
        *self.partners.get(open)?
    }

    /// Whether a `>` has an operand after it. `cu++filt` puts no parentheses around `T1>T2` or `T1>(int)0`.
    fn is_comparison(&self, at: usize) -> bool {
        let cast_end = (at + 2..at + 2 + LONGEST_CAST).find(|&end| self.text(end) == ")");
        let operand = match self.text(at + 1) {
            "(" => cast_end.map_or(at + 1, |end| end + 1),
            _ => at + 1,
        };
        let text = self.text(operand);
        let digits = text.strip_prefix('T').unwrap_or(text);
        let is_operand = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        self.is_joined(at + 1) && self.is_joined(operand) && (is_operand || operand == at + 1 && text == "=")
    }

    /// A `<` is a bracket only after a word, and one that is still open at another closing bracket was a comparison.
    fn pair_brackets(&mut self) {
        let mut open: Vec<usize> = Vec::new();
        for at in 0..self.count() {
            let wanted = match self.text(at) {
                "<" if at == 0 || !self.is_word(at - 1) => continue,
                "<" | "(" | "[" | "{" => {
                    if open.len() == DEEPEST {
                        open.clear();
                    }
                    open.push(at);
                    continue;
                }
                ">" if self.is_comparison(at) => continue,
                ">" => "<",
                ")" => "(",
                "]" => "[",
                "}" => "{",
                _ => continue,
            };
            while wanted != "<" && open.pop_if(|top| self.text(*top) == "<").is_some() {}
            if let Some(start) = open.pop_if(|top| self.text(*top) == wanted) {
                self.partners[start] = Some(at);
            }
        }
    }
}
