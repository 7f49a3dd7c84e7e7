//! Attributes in every syntax, \[dcl.attr.grammar\].

use usn_base::{Pos, sym};

use super::Text;
use crate::ast::Attribute;

impl Text<'_> {
    /// The end of the attribute specifier that starts here, if one does.
    #[inline]
    pub fn attribute_end(self, at: Pos) -> Option<Pos> {
        match self.at(at) {
            sym::L_BRACKET if self.at(at + 1) == sym::L_BRACKET => Some(self.skip(at)),
            sym::ATTRIBUTE | sym::DECLSPEC | sym::ALIGNAS if self.at(at + 1) == sym::L_PAREN => Some(self.skip(at + 1)),
            sym::CDECL | sym::STDCALL | sym::FASTCALL | sym::VECTORCALL | sym::THISCALL => Some(at + 1),
            _ => None,
        }
    }

    #[inline]
    pub fn skip_attributes(self, mut at: Pos) -> Pos {
        while let Some(end) = self.attribute_end(at) {
            at = end;
        }
        at
    }

    /// Adds the attributes of the specifier that starts here.
    pub fn attributes(self, at: Pos, attributes: &mut impl Extend<Attribute>) {
        match self.at(at) {
            sym::L_BRACKET | sym::DECLSPEC => self.attribute_list(at + 1, attributes),
            sym::ATTRIBUTE if self.at(at + 2) == sym::L_PAREN => self.attribute_list(at + 2, attributes),
            name => {
                let arguments = (name == sym::ALIGNAS).then(|| self.inside(at + 1));
                attributes.extend([Attribute {
                    namespace: None,
                    name,
                    arguments,
                    at,
                }]);
            }
        }
    }

    fn attribute_list(self, open: Pos, attributes: &mut impl Extend<Attribute>) {
        let list = self.within(open);
        let common = (list.at(open + 1) == sym::USING).then(|| list.at(open + 2));
        let mut at = if common.is_some() { open + 4 } else { open + 1 };
        while at < list.end() {
            if list.at(at).is_identifier_or_keyword() {
                let mut namespace = common;
                if list.at(at + 1) == sym::SCOPE {
                    namespace = Some(list.at(at));
                    at += 2;
                }
                let arguments = (list.at(at + 1) == sym::L_PAREN).then(|| list.inside(at + 1));
                attributes.extend([Attribute {
                    namespace,
                    name: list.at(at),
                    arguments,
                    at,
                }]);
            }
            at = list.skip(at);
        }
    }
}
