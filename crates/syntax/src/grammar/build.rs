//! The grammar's actions: putting the parts of a production together into a node.

use std::cell::Cell;

use bumpalo::Bump;
use smallvec::SmallVec;
use usn_base::{Operator, Pos, Span, Symbol, Tokens, sym};

use crate::ast::{
    Attribute, Capture, CaptureDefault, Declaration, Declarator, Derivation, Expr, ExprKind, FunctionBody,
    FunctionSuffix, Handler, Id, InitDeclarator, Initializer, Keywords, Lambda, Name, New, Noexcept, Qualifier,
    RefQualifier, SimpleDeclaration, Specifiers, Stmt, StmtKind, Tag, TemplateArgument, TemplateParameter, TypeId,
    TypeOrExpr, TypeSpecifier,
};
use crate::{Parsed, SyntaxError};

pub struct Builder<'a> {
    pub(crate) tokens: &'a Tokens,
    arena: &'a Bump,
    /// What stands before the latest `.` or `->`.
    pub(crate) object: Cell<Option<&'a Expr<'a>>>,
}

/// A specifier or a qualifier, of those that may come in any order.
#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Keywords(Keywords),
    Attributes(&'a [Attribute]),
    Explicit(Span),
    Builtin(Symbol),
    BitInt(&'a Expr<'a>),
    Reference(RefQualifier),
    Noexcept(Noexcept),
}

/// The sum of some pieces.
#[derive(Default)]
struct Pieces<'a> {
    keywords: Keywords,
    attributes: &'a [Attribute],
    explicit_condition: Option<Span>,
    builtins: SmallVec<[Symbol; 4]>,
    bit_width: Option<&'a Expr<'a>>,
    reference: RefQualifier,
    noexcept: Noexcept,
}

/// A pointer operator, with the attributes that it leaves to the declarator.
pub struct Prefix<'a>(Derivation<'a>, &'a [Attribute]);

#[derive(Clone, Copy)]
pub enum Suffix<'a> {
    Derivation(Derivation<'a>),
    Attributes(&'a [Attribute]),
}

pub struct FunctionTail<'a> {
    pub pieces: Vec<Piece<'a>>,
    pub trailing_return: Option<&'a TypeId<'a>>,
}

#[derive(Default)]
pub struct LambdaDeclarator<'a> {
    pub function: FunctionSuffix<'a>,
    pub specifiers: Vec<Piece<'a>>,
    pub trailing_return: Option<&'a TypeId<'a>>,
    pub requires: Option<Span>,
}

impl<'a> Builder<'a> {
    pub fn new(tokens: &'a Tokens, arena: &'a Bump) -> Self {
        Self {
            tokens,
            arena,
            object: Cell::new(None),
        }
    }

    pub fn alloc<T>(&self, node: T) -> &'a T {
        self.arena.alloc(node)
    }

    pub fn slice<T: Copy>(&self, nodes: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(nodes)
    }

    fn joined<T: Copy>(&self, first: &'a [T], second: &'a [T]) -> &'a [T] {
        match (first, second) {
            ([], only) | (only, []) => only,
            _ => self.slice(&[first, second].concat()),
        }
    }

    fn sum<'p>(&self, pieces: impl IntoIterator<Item = &'p Piece<'a>>) -> Pieces<'a>
    where
        'a: 'p,
    {
        let mut sum = Pieces::default();
        for &piece in pieces {
            match piece {
                Piece::Keywords(keywords) => sum.keywords |= keywords,
                Piece::Attributes(attributes) => sum.attributes = self.joined(sum.attributes, attributes),
                Piece::Explicit(condition) => sum.explicit_condition = Some(condition),
                Piece::Builtin(keyword) => sum.builtins.push(keyword),
                Piece::BitInt(width) => sum.bit_width = Some(width),
                Piece::Reference(reference) => sum.reference = reference,
                Piece::Noexcept(noexcept) => sum.noexcept = noexcept,
            }
        }
        sum
    }

    pub fn expr(&self, kind: ExprKind<'a>, start: Pos, end: Pos) -> &'a Expr<'a> {
        let span = Span::new(start, end);
        self.alloc(Expr { kind, span })
    }

    pub fn binary(&self, left: &'a Expr<'a>, operator: Operator, right: &'a Expr<'a>) -> &'a Expr<'a> {
        self.expr(ExprKind::Binary(operator, left, right), left.span.start, right.span.end)
    }

    pub fn note_object(&self, object: &'a Expr<'a>) -> &'a Expr<'a> {
        self.object.set(Some(object));
        object
    }

    pub fn new_expression(
        &self,
        is_global: bool,
        placement: Option<&'a [&'a Expr<'a>]>,
        ty: &'a TypeId<'a>,
        initializer: Option<(&'a [&'a Expr<'a>], bool)>,
    ) -> ExprKind<'a> {
        let (arguments, is_braced) = (initializer.map(|list| list.0), initializer.is_some_and(|list| list.1));
        ExprKind::New(self.alloc(New {
            is_global,
            placement: placement.unwrap_or_default(),
            ty,
            arguments,
            is_braced,
        }))
    }

    pub fn complex_part(&self, name: Symbol, operand: &'a Expr<'a>) -> ExprKind<'a> {
        let argument = TemplateArgument {
            value: TypeOrExpr::Expr(operand),
            is_expansion: false,
            span: operand.span,
        };
        ExprKind::Builtin {
            name,
            arguments: self.slice(&[argument]),
        }
    }

    pub fn lambda(
        &self,
        at: Pos,
        (default, captures): (CaptureDefault, Vec<Capture>),
        head: Option<(&'a [TemplateParameter<'a>], Option<Span>)>,
        leading: Vec<Piece<'a>>,
        declarator: LambdaDeclarator<'a>,
        body: Span,
    ) -> Lambda<'a> {
        let pieces = self.sum(leading.iter().chain(&declarator.specifiers));
        let (template_parameters, template_requires) = head.unwrap_or_default();
        let mut function = declarator.function;
        (function.noexcept, function.trailing_return) = (pieces.noexcept, declarator.trailing_return);
        Lambda {
            at,
            default,
            captures: self.slice(&captures),
            template_parameters,
            template_requires,
            function: self.alloc(function),
            requires: declarator.requires,
            keywords: pieces.keywords,
            attributes: pieces.attributes,
            body,
        }
    }

    /// With no `ty`, the type is that of the builtin keywords among the pieces, if there are any.
    pub fn specifiers(
        &self,
        before: Vec<Piece<'a>>,
        ty: TypeSpecifier<'a>,
        after: Vec<Piece<'a>>,
        span: Span,
    ) -> &'a Specifiers<'a> {
        let pieces = self.sum(before.iter().chain(&after));
        let is_unsigned = pieces.builtins.contains(&sym::UNSIGNED);
        let ty = match pieces.bit_width {
            Some(width) => TypeSpecifier::BitInt { is_unsigned, width },
            None if pieces.builtins.is_empty() => ty,
            None => TypeSpecifier::Builtin(self.slice(&pieces.builtins)),
        };
        self.alloc(Specifiers {
            keywords: pieces.keywords,
            ty,
            attributes: pieces.attributes,
            explicit_condition: pieces.explicit_condition,
            span,
        })
    }

    pub fn define(
        &self,
        head: Tag<'a>,
        name: Option<&'a Name<'a>>,
        bases: Option<Span>,
        (body, attributes): (Span, Option<&'a [Attribute]>),
    ) -> Tag<'a> {
        let attributes = self.joined(head.attributes, attributes.unwrap_or_default());
        Tag {
            name,
            bases,
            body: Some(body),
            attributes,
            ..head
        }
    }

    pub fn type_id(
        &self,
        specifiers: &'a Specifiers<'a>,
        declarator: Option<Declarator<'a>>,
        end: Pos,
    ) -> &'a TypeId<'a> {
        let span = Span::new(specifiers.span.start, end);
        self.alloc(TypeId {
            specifiers,
            declarator: declarator.unwrap_or_default(),
            span,
        })
    }

    /// A type that is one specifier.
    pub fn simple_type(&self, ty: TypeSpecifier<'a>, span: Span) -> &'a TypeId<'a> {
        self.type_id(self.specifiers(Vec::new(), ty, Vec::new(), span), None, span.end)
    }

    pub fn pointer(&self, class: Option<&'a Qualifier<'a>>, modifiers: &[Piece<'a>]) -> Prefix<'a> {
        let pieces = self.sum(modifiers);
        let (qualifiers, attributes) = (pieces.keywords, pieces.attributes);
        match class {
            Some(class) => Prefix(Derivation::MemberPointer { class, qualifiers }, attributes),
            None => Prefix(Derivation::Pointer { qualifiers, attributes }, &[]),
        }
    }

    pub fn reference(&self, derivation: Derivation<'a>, modifiers: &[Piece<'a>]) -> Prefix<'a> {
        Prefix(derivation, self.sum(modifiers).attributes)
    }

    pub fn prefixed(&self, prefixes: &[Prefix<'a>], mut direct: Declarator<'a>) -> Declarator<'a> {
        let mut derivations: SmallVec<[_; 4]> = prefixes.iter().map(|prefix| prefix.0).collect();
        derivations.extend_from_slice(direct.derivations);
        direct.derivations = self.slice(&derivations);
        let add_attributes = |declarator, prefix: &Prefix<'a>| self.attributed(prefix.1, declarator);
        prefixes.iter().fold(direct, add_attributes)
    }

    /// Suffixes apply from the last to the first, and before anything in the core's parentheses.
    pub fn suffixed(
        &self,
        core: Declarator<'a>,
        suffixes: Vec<Suffix<'a>>,
        tail: Option<FunctionTail<'a>>,
    ) -> Declarator<'a> {
        let (mut derivations, mut attributes) = (SmallVec::<[_; 4]>::new(), core.attributes);
        for suffix in suffixes {
            match suffix {
                Suffix::Derivation(derivation) => derivations.push(derivation),
                Suffix::Attributes(more) => attributes = self.joined(attributes, more),
            }
        }
        if let (Some(Derivation::Function(function)), Some(tail)) = (derivations.last_mut(), tail) {
            let pieces = self.sum(&tail.pieces);
            *function = self.alloc(FunctionSuffix {
                qualifiers: pieces.keywords,
                reference: pieces.reference,
                noexcept: pieces.noexcept,
                trailing_return: tail.trailing_return,
                ..**function
            });
            attributes = self.joined(attributes, pieces.attributes);
        }
        derivations.reverse();
        derivations.extend_from_slice(core.derivations);
        Declarator {
            derivations: self.slice(&derivations),
            attributes,
            ..core
        }
    }

    pub fn attributed(&self, attributes: &'a [Attribute], declarator: Declarator<'a>) -> Declarator<'a> {
        Declarator {
            attributes: self.joined(declarator.attributes, attributes),
            ..declarator
        }
    }

    pub fn head(
        &self,
        declarator: Declarator<'a>,
        end: Pos,
        trailers: Vec<(Keywords, &'a [Attribute])>,
        requires: Option<Span>,
    ) -> InitDeclarator<'a> {
        let keywords = trailers.iter().map(|trailer| trailer.0).collect();
        let declarator = trailers
            .iter()
            .fold(declarator, |declarator, trailer| self.attributed(trailer.1, declarator));
        InitDeclarator {
            keywords,
            requires,
            ..bare(declarator, end)
        }
    }

    pub fn initialized(&self, head: InitDeclarator<'a>, initializer: Option<Initializer>) -> InitDeclarator<'a> {
        let body = match (head.declarator.derivations.last(), initializer) {
            (Some(Derivation::Function(_)), Some(Initializer::Braces(braces))) => FunctionBody::Block {
                initializers: None,
                body: self.tokens.inside(braces.start),
                handlers: &[],
            },
            (Some(Derivation::Function(_)), Some(Initializer::Equals(_))) => FunctionBody::Pure,
            _ => return InitDeclarator { initializer, ..head },
        };
        InitDeclarator {
            body: Some(self.alloc(body)),
            ..head
        }
    }

    pub fn simple(&self, specifiers: &'a Specifiers<'a>, declarators: &[InitDeclarator<'a>]) -> Declaration<'a> {
        Declaration::Simple(SimpleDeclaration {
            specifiers,
            declarators: self.slice(declarators),
        })
    }

    /// `using name = ty`, as the typedef that it means.
    pub fn alias(&self, name: &'a Name<'a>, attributes: &'a [Attribute], ty: &'a TypeId<'a>) -> Declaration<'a> {
        let specifiers = self.alloc(Specifiers {
            keywords: ty.specifiers.keywords | Keywords::TYPEDEF,
            ..*ty.specifiers
        });
        let mut declarator = self.attributed(attributes, ty.declarator);
        declarator.name = Some(name);
        self.simple(specifiers, &[bare(declarator, ty.span.end)])
    }

    pub fn labelled(&self, labels: Vec<Stmt<'a>>, statement: Stmt<'a>) -> &'a Stmt<'a> {
        let statements = self.slice(&pushed(labels, statement));
        let span = Span::new(statements[0].span.start, statement.span.end);
        self.alloc(Stmt {
            kind: StmtKind::Labelled(statements),
            span,
        })
    }

    pub fn handler(&self, declaration: Span, body: Span) -> Handler {
        Handler {
            declaration: (self.tokens.at(declaration.start) != sym::ELLIPSIS).then_some(declaration),
            body,
        }
    }
}

pub fn pushed<T>(mut list: Vec<T>, last: T) -> Vec<T> {
    list.push(last);
    list
}

pub fn with_brackets(inside: Span) -> Span {
    Span::new(inside.start - 1, inside.end + 1)
}

pub fn identifier(name: &Name<'_>) -> Parsed<(Symbol, Pos)> {
    match (name.qualifier, name.id, name.arguments) {
        (None, Id::Identifier(symbol), None) => Ok((symbol, name.at)),
        _ => Err(SyntaxError::Unexpected {
            at: name.at,
            reading: "an identifier",
        }),
    }
}

pub fn bare(declarator: Declarator<'_>, end: Pos) -> InitDeclarator<'_> {
    InitDeclarator {
        declarator,
        end,
        ..Default::default()
    }
}

pub fn this_capture(at: Pos, by_reference: bool) -> Capture {
    Capture {
        by_reference,
        ..named_capture((sym::THIS, at), false, None)
    }
}

pub fn named_capture((name, at): (Symbol, Pos), is_pack: bool, initializer: Option<Initializer>) -> Capture {
    Capture {
        name,
        at,
        by_reference: false,
        is_pack,
        initializer,
    }
}
