//! What refers to what in a module that was linked with `--emit-relocs`.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use wasmparser::{
    ExternalKind, KnownCustom, Linking, Name, Parser, Payload, RelocationType, SymbolFlags,
    SymbolInfo, TypeRef,
};

/// A function or a static value.
#[derive(Clone)]
pub struct Piece<'a> {
    pub name: &'a str,
    /// Its place in the file. Strings may overlap.
    pub bytes: Range<usize>,
}

#[derive(Default)]
pub struct Linked<'a> {
    pub functions: Vec<Piece<'a>>,
    pub data: Vec<Piece<'a>>,
    /// What can be reached from outside.
    pub roots: Vec<Piece<'a>>,
    imported_functions: u32,
    /// Places in the file, in order, and what each refers to.
    references: Vec<(usize, Piece<'a>)>,
}

impl<'a> Linked<'a> {
    pub fn read(module: &'a [u8]) -> Result<Self> {
        let mut linked = Self::default();
        let (mut sections, mut segments, mut entries) = (Vec::new(), Vec::new(), Vec::new());
        let (mut symbols, mut relocations) = (Vec::new(), Vec::new());
        for payload in Parser::new(0).parse_all(module) {
            let payload = payload?;
            sections.extend(payload.as_section().map(|(_, range)| range.start));
            match payload {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        linked.imported_functions +=
                            u32::from(matches!(import?.ty, TypeRef::Func(_)));
                    }
                }
                Payload::ExportSection(exports) => {
                    for export in exports {
                        let export = export?;
                        entries.extend((export.kind == ExternalKind::Func).then_some(export.index));
                    }
                }
                Payload::StartSection { func, .. } => entries.push(func),
                Payload::CodeSectionEntry(body) => linked.functions.push(Piece {
                    name: "",
                    bytes: body.range(),
                }),
                Payload::DataSection(data) => {
                    for segment in data {
                        let segment = segment?;
                        segments.push(segment.range.end - segment.data.len());
                    }
                }
                Payload::CustomSection(section) => match section.as_known() {
                    KnownCustom::Name(names) => linked.name_functions(names)?,
                    KnownCustom::Reloc(section) => relocations.push(section),
                    KnownCustom::Linking(linking) => {
                        for part in linking {
                            if let Linking::SymbolTable(table) = part? {
                                symbols = table.into_iter().collect::<Result<_, _>>()?;
                            }
                        }
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        ensure!(
            !relocations.is_empty(),
            "the module was linked without --emit-relocs"
        );

        for index in entries {
            linked.roots.extend(linked.function(index).cloned());
        }
        let pieces: Vec<_> = (symbols.iter())
            .map(|symbol| linked.add(symbol, &segments))
            .collect();
        for section in relocations {
            let start = sections.get(section.section_index() as usize);
            let start = start.context("relocations name a section that is missing")?;
            for entry in section.entries() {
                let entry = entry?;
                // This kind's index is a type's, not a symbol's.
                if entry.ty != RelocationType::TypeIndexLeb
                    && let Some(Some(piece)) = pieces.get(entry.index as usize)
                {
                    let at = start + entry.offset as usize;
                    linked.references.push((at, piece.clone()));
                }
            }
        }
        linked.references.sort_by_key(|&(at, _)| at);
        Ok(linked)
    }

    /// `None` for an imported function.
    pub fn function(&self, index: u32) -> Option<&Piece<'a>> {
        (self.functions).get(index.checked_sub(self.imported_functions)? as usize)
    }

    pub fn references(&self, from: &Range<usize>) -> &[(usize, Piece<'a>)] {
        let first_from = |place| self.references.partition_point(|&(at, _)| at < place);
        &self.references[first_from(from.start)..first_from(from.end)]
    }

    fn name_functions(&mut self, names: wasmparser::NameSectionReader<'a>) -> Result<()> {
        for part in names {
            let Name::Function(names) = part? else {
                continue;
            };
            for naming in names {
                let naming = naming?;
                if let Some(own) = naming.index.checked_sub(self.imported_functions) {
                    self.functions[own as usize].name = naming.name;
                }
            }
        }
        Ok(())
    }

    /// `segments` holds the place in the file of each data segment's contents.
    fn add(&mut self, symbol: &SymbolInfo<'a>, segments: &[usize]) -> Option<Piece<'a>> {
        match *symbol {
            SymbolInfo::Func { index, .. } => self.function(index).cloned(),
            SymbolInfo::Data {
                flags,
                name,
                symbol: Some(place),
            } if !flags.contains(SymbolFlags::ABSOLUTE) => {
                let start = segments.get(place.index as usize)? + place.offset as usize;
                let bytes = start..start + place.size as usize;
                let piece = Piece { name, bytes };
                if flags.intersects(SymbolFlags::EXPORTED | SymbolFlags::NO_STRIP) {
                    self.roots.push(piece.clone());
                }
                self.data.push(piece.clone());
                Some(piece)
            }
            _ => None,
        }
    }
}
