//! A `method` block, typeset as it was read.

use super::pen::Pen;
use crate::syntax::ast::Expr;
use crate::syntax::method::{Block, Recipe};

impl Pen<'_> {
    pub fn method(&mut self, block: &Block) {
        match &block.recipe {
            Recipe::Formulas(formulas) => {
                self.tag(r#"<mtable class="formulas" displaystyle="true">"#);
                for formula in formulas {
                    self.tag("<mtr><mtd>");
                    self.expression(&formula.left);
                    self.sign(" = ", "=");
                    self.expression(&formula.right);
                    self.tag("</mtd></mtr>");
                }
            }
            Recipe::Tableau(tableau) => {
                self.tag(r#"<mtable class="tableau">"#);
                let count = tableau.stages.len();
                tableau.stages.iter().for_each(|(node, row)| self.tableau_row(Some(node), row, count));
                tableau.weights.iter().for_each(|row| self.tableau_row(None, row, count));
            }
        }
        self.tag("</mtable>");
    }

    fn tableau_row(&mut self, node: Option<&Expr>, entries: &[Expr], count: usize) {
        self.tag(if node.is_some() { "<mtr>" } else { r#"<mtr class="weights">"# });
        for entry in [node].into_iter().chain((0..count).map(|column| entries.get(column))) {
            self.tag("<mtd>");
            entry.into_iter().for_each(|entry| self.expression(entry));
            self.tag("</mtd>");
        }
        self.tag("</mtr>");
    }
}
