//! Rewrites a cell so that it may `await` at the top and its declarations outlive it.
//!
//! The cell becomes the body of an async function, and each top-level declaration an
//! assignment to a global. No line moves, so errors name the caller's own lines.

use std::collections::BTreeSet;

use oxc_allocator::Allocator;
use oxc_ast::ast::{
    Class, ForInStatement, ForOfStatement, ForStatement, ForStatementInit, ForStatementLeft,
    Statement, VariableDeclaration,
};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType, Span};

/// A script whose value is the promise of the cell's last expression, or a syntax error.
pub fn rewrite(code: &str) -> Result<String, String> {
    // Parsing it as the body that it will become allows `await` and `return`, in sloppy mode.
    const OPENING: &str = "async function cell(){;";
    let source = format!("{OPENING}{}\n}}", unwrapped(code));
    let allocator = Allocator::default();
    let options = ParseOptions { preserve_parens: true, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, &source, SourceType::cjs()).with_options(options).parse();
    let line_of = |offset: usize| {
        source.as_bytes()[..offset.min(source.len() - 2)].iter().filter(|&&b| b == b'\n').count()
            + 1
    };
    if let Some(error) = parsed.diagnostics.first() {
        let offset = error.labels.iter().next().map_or(0, |label| label.offset() as usize);
        let fits =
            |source, kind| Parser::new(&allocator, source, kind).parse().diagnostics.is_empty();
        let message = if fits(code, SourceType::mjs()) {
            "scripts cannot import or export; cua and nodeRepl are globals"
        } else if fits(&source, SourceType::ts()) {
            "this is TypeScript. Leave out the types"
        } else {
            &error.message
        };
        return Err(format!("SyntaxError: {message} (line {})", line_of(offset)));
    }
    let [Statement::FunctionDeclaration(cell)] = &parsed.program.body[..] else {
        return Err("SyntaxError: a closing brace has no opening one".into());
    };
    let statements = cell.body.as_ref().map_or(&[][..], |body| &body.statements);

    let mut rewriter = Rewriter::default();
    for statement in statements {
        // QuickJS notes a line only where a name is read, and some statements read none.
        rewriter.insert(statement.span().start, ";Object;");
        rewriter.top_level(statement);
    }
    if let Some(Statement::ExpressionStatement(last)) =
        statements.iter().rfind(|s| !matches!(s, Statement::EmptyStatement(_)))
    {
        rewriter.insert(last.span.start, ";return ");
    }

    if let Some(name) = ["cua", "nodeRepl"].iter().find(|name| rewriter.names.contains(**name)) {
        return Err(format!("SyntaxError: {name} is a global already. Choose another name"));
    }

    let globals: String = rewriter.names.iter().map(|name| format!("var {name};")).collect();
    let mut script = format!("{globals}(async()=>{{{}", rewriter.hoisted);
    let mut copied = OPENING.len() - 1;
    rewriter.edits.sort_by_key(|(span, _)| (span.start, span.end));
    for (span, text) in &rewriter.edits {
        script.extend([&source[copied..span.start as usize], text]);
        copied = span.end as usize;
    }
    Ok(script + &source[copied..] + ")()")
}

/// The code without a shebang or Markdown's fence around it. Its lines keep their numbers.
fn unwrapped(code: &str) -> String {
    let code = code.trim_start_matches('\u{feff}');
    let is_fenced = code.trim_start().starts_with("```") && code.trim().contains('\n');
    match code.trim_end().strip_suffix("```") {
        Some(inner) if is_fenced => inner.replacen("```", "//", 1),
        _ if code.starts_with("#!") => code.replacen("#!", "//", 1),
        _ => code.to_owned(),
    }
}

#[derive(Default)]
struct Rewriter {
    names: BTreeSet<String>,
    hoisted: String,
    edits: Vec<(Span, String)>,
}

impl Rewriter {
    fn insert(&mut self, at: u32, text: &str) {
        self.edits.push((Span::empty(at), text.into()));
    }

    fn top_level(&mut self, statement: &Statement<'_>) {
        match statement {
            Statement::VariableDeclaration(declaration) if !declaration.kind.is_using() => {
                self.assign(declaration)
            }
            Statement::FunctionDeclaration(function) => {
                // Renamed in place, it is still hoisted, and calls to its name find the global.
                let Some(id) = &function.id else { return };
                let name = id.name.as_str();
                self.insert(id.span.end, "$cell");
                self.hoisted += &format!(
                    "{name}=Object.defineProperty({name}$cell,'name',{{value:'{name}'}});"
                );
                self.names.insert(name.into());
            }
            Statement::ClassDeclaration(class) => {
                let Some(id) = &class.id else { return };
                self.insert(class.span.start, &format!(";{}=", id.name));
                self.insert(class.span.end, ";");
                self.names.insert(id.name.to_string());
            }
            _ => self.visit_statement(statement),
        }
    }

    /// Replaces the keyword of `declaration` and notes the names that it binds.
    fn replace_keyword(&mut self, declaration: &VariableDeclaration<'_>, text: &str) {
        let keyword = Span::sized(declaration.span.start, declaration.kind.as_str().len() as u32);
        self.edits.push((keyword, text.into()));
        let bound = declaration
            .declarations
            .iter()
            .flat_map(|declarator| declarator.id.get_binding_identifiers());
        self.names.extend(bound.map(|id| id.name.to_string()));
    }

    /// `let a = 1, b` becomes `void(a = 1, b=void 0);`. A `var` keeps its old value.
    fn assign(&mut self, declaration: &VariableDeclaration<'_>) {
        self.replace_keyword(declaration, "void(");
        for declarator in &declaration.declarations {
            if declarator.init.is_none() && !declaration.kind.is_var() {
                self.insert(declarator.span.end, "=void 0");
            }
        }
        let end =
            declaration.declarations.last().map_or(declaration.span.end, |last| last.span.end);
        self.insert(end, if end == declaration.span.end { ");" } else { ")" });
    }

    fn loop_variable(&mut self, left: &ForStatementLeft<'_>) {
        match left {
            ForStatementLeft::VariableDeclaration(declaration) if declaration.kind.is_var() => {
                self.replace_keyword(declaration, "")
            }
            _ => {}
        }
    }
}

/// Finds each `var` that belongs to the cell itself, however deep in blocks it is.
impl<'a> Visit<'a> for Rewriter {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::VariableDeclaration(declaration) if declaration.kind.is_var() => {
                self.assign(declaration)
            }
            Statement::FunctionDeclaration(_) => {}
            _ => walk::walk_statement(self, statement),
        }
    }

    fn visit_for_statement(&mut self, statement: &ForStatement<'a>) {
        match &statement.init {
            Some(ForStatementInit::VariableDeclaration(declaration))
                if declaration.kind.is_var() =>
            {
                self.replace_keyword(declaration, "")
            }
            _ => {}
        }
        self.visit_statement(&statement.body);
    }

    fn visit_for_in_statement(&mut self, statement: &ForInStatement<'a>) {
        self.loop_variable(&statement.left);
        self.visit_statement(&statement.body);
    }

    fn visit_for_of_statement(&mut self, statement: &ForOfStatement<'a>) {
        self.loop_variable(&statement.left);
        self.visit_statement(&statement.body);
    }

    fn visit_expression(&mut self, _: &oxc_ast::ast::Expression<'a>) {}

    fn visit_class(&mut self, _: &Class<'a>) {}
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PIECES: [&str; 28] = [
        "let a",
        "const b = 1",
        "var c = 2, d",
        "let {e, f: [g = 1]} = o",
        "function h() { var i }",
        "class J {}",
        "async function* k() {}",
        "for (var l of m)",
        "for (var n = 0;;)",
        "if (p)",
        "else",
        "{",
        "}",
        ";",
        "\n",
        " ",
        "await q",
        "(r)",
        "[s]",
        "`é${t}`",
        "// u",
        "/* \n */",
        "'v'",
        "w: ",
        "return",
        "do",
        "while (x)",
        "var\ny",
    ];

    proptest! {
        #![proptest_config(crate::seeded(20_000))]

        #[test]
        fn a_valid_cell_stays_valid_and_keeps_its_lines(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..7), gap in "[\n;]") {
            let code = pieces.join(&gap);
            if let Ok(script) = rewrite(&code) {
                let allocator = Allocator::default();
                let parsed = Parser::new(&allocator, &script, SourceType::cjs()).parse();
                prop_assert!(parsed.diagnostics.is_empty(), "{script}");
                prop_assert_eq!(script.matches('\n').count(), code.matches('\n').count() + 1);
            }
        }

        #[test]
        fn no_text_panics(code in "\\PC{0,40}") {
            if let Err(message) = rewrite(&code) {
                prop_assert!(message.starts_with("SyntaxError"));
            }
        }
    }
}
