package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"
)

var (
	licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|unlicense)([-_]\w+)?(\.txt|\.md|\.markdown)?$`)
	noticeFile  = regexp.MustCompile(`(?i)^(notice|patents|thirdpartynotices)(\.txt|\.md)?$`)
	majorSuffix = regexp.MustCompile(`/v\d+$`)
)

// An inclusion is work of others inside a component that the component's own licence files leave out.
type inclusion struct {
	name   string
	file   string // its licence, within the component
	notice string // or else the notice itself
	mit    bool   // the terms of the MIT licence follow the notice
}

// pdfiumModule carries the PDFium of both the command and the page.
const pdfiumModule = "github.com/klippa-app/go-pdfium"

const bsdTerms = `Redistribution and use in source and binary forms, with or without modification, are permitted provided that the
following conditions are met:

* Redistributions of source code must retain the above copyright notice, this list of conditions and the following disclaimer.
* Redistributions in binary form must reproduce the above copyright notice, this list of conditions and the following
  disclaimer in the documentation and/or other materials provided with the distribution.
* Neither the name of the copyright holder nor the names of its contributors may be used to endorse or promote products
  derived from this software without specific prior written permission.

THIS SOFTWARE IS PROVIDED BY THE COPYRIGHT HOLDERS AND CONTRIBUTORS "AS IS" AND ANY EXPRESS OR IMPLIED WARRANTIES, INCLUDING,
BUT NOT LIMITED TO, THE IMPLIED WARRANTIES OF MERCHANTABILITY AND FITNESS FOR A PARTICULAR PURPOSE ARE DISCLAIMED. IN NO EVENT
SHALL THE COPYRIGHT OWNER OR CONTRIBUTORS BE LIABLE FOR ANY DIRECT, INDIRECT, INCIDENTAL, SPECIAL, EXEMPLARY, OR CONSEQUENTIAL
DAMAGES (INCLUDING, BUT NOT LIMITED TO, PROCUREMENT OF SUBSTITUTE GOODS OR SERVICES; LOSS OF USE, DATA, OR PROFITS; OR BUSINESS
INTERRUPTION) HOWEVER CAUSED AND ON ANY THEORY OF LIABILITY, WHETHER IN CONTRACT, STRICT LIABILITY, OR TORT (INCLUDING NEGLIGENCE
OR OTHERWISE) ARISING IN ANY WAY OUT OF THE USE OF THIS SOFTWARE, EVEN IF ADVISED OF THE POSSIBILITY OF SUCH DAMAGE.`

// inclusions are by component, without a major version's suffix.
var inclusions = map[string][]inclusion{
	"@wllama/wllama": {
		{name: "llama.cpp", notice: "Copyright (c) 2023-2026 The ggml authors", mit: true},
		{name: "JSON for Modern C++", notice: "Copyright (c) 2013-2025 Niels Lohmann", mit: true},
		{name: "Emscripten's runtime", notice: "Copyright (c) 2010-2014 Emscripten authors", mit: true},
		{name: "musl", notice: "Copyright (c) 2005-2020 Rich Felker, et al.", mit: true},
	},
	"@wllama/wllama-compat": {
		{name: "wllama", notice: "Another build of @wllama/wllama, under the same terms and with the same work of others. They are in this file."},
	},
	"github.com/ncruces/go-sqlite3-wasm": {
		{name: "SQLite", notice: "SQLite is in the public domain: https://sqlite.org/copyright.html"},
	},
	"monaco-editor": {
		{name: "Codicons", notice: "Copyright (c) Microsoft Corporation, https://github.com/microsoft/vscode-codicons\n" +
			"Used unchanged under CC BY 4.0: https://creativecommons.org/licenses/by/4.0/"},
		{name: "DOMPurify", notice: "Copyright (c) Cure53 and other contributors. Its terms are under dompurify in this file."},
	},
	"pyodide": {
		{name: "Pyodide", notice: "Copyright the Pyodide contributors and Mozilla. Used unchanged under the Mozilla Public License 2.0: " +
			"https://mozilla.org/MPL/2.0/\nIts source is at https://github.com/pyodide/pyodide"},
		{name: "Python", notice: "Copyright (c) 2001 Python Software Foundation; All Rights Reserved. Used under the PSF License Version 2, " +
			"which is at https://docs.python.org/3.14/license.html with the notices of the work that Python includes. " +
			"Pyodide's changes to it are in its source, under cpython/patches."},
		{name: "bzip2", notice: "Copyright (C) 1996-2019 Julian R Seward. Used under its licence: https://sourceware.org/bzip2/"},
		{name: "Emscripten's runtime", notice: "Copyright (c) 2010-2014 Emscripten authors", mit: true},
		{name: "Expat", notice: "Copyright (c) 1998-2000 Thai Open Source Software Center Ltd and Clark Cooper, and the Expat maintainers", mit: true},
		{name: "HACL*", notice: "Copyright (c) 2016-2022 INRIA, CMU and Microsoft Corporation, and the HACL* contributors", mit: true},
		{name: "libffi", notice: "Copyright (c) 1996-2024 Anthony Green, Red Hat, Inc and others", mit: true},
		{name: "liblzma", notice: "From XZ Utils, which is in the public domain or under the BSD Zero Clause License: https://tukaani.org/xz/"},
		{name: "mpdecimal", notice: "Copyright (c) 2008-2020 Stefan Krah\n\n" + bsdTerms},
		{name: "musl", notice: "Copyright (c) 2005-2020 Rich Felker, et al.", mit: true},
		{name: "SQLite", notice: "SQLite is in the public domain: https://sqlite.org/copyright.html"},
		{name: "zlib", notice: "Copyright (C) 1995-2024 Jean-loup Gailly and Mark Adler. Used under the zlib licence: https://zlib.net/zlib_license.html"},
		{name: "Zstandard", notice: "Copyright (c) Meta Platforms, Inc. and affiliates\n\n" + bsdTerms},
	},
	"@tesseract.js-data/eng": {
		{name: "Tesseract's model of English", notice: "From https://github.com/tesseract-ocr/tessdata_best, under the Apache License 2.0. " +
			"Its terms are under tesseract.js-core in this file. The package itself declares the MIT licence:", mit: true},
	},
	"tesseract.js-core": {
		{name: "Tesseract", notice: "Copyright Hewlett-Packard, Google Inc. and others, under the Apache License 2.0 as above"},
		{name: "Emscripten's runtime", notice: "Copyright (c) 2010-2014 Emscripten authors", mit: true},
		{name: "giflib", notice: "Copyright (c) 1997 Eric S. Raymond", mit: true},
		{name: "Leptonica", notice: "Copyright (C) 2001-2020 Leptonica\n\n" + bsdTerms},
		{name: "libjpeg", notice: "This software is based in part on the work of the Independent JPEG Group.\nCopyright (C) 2014, Thomas G. Lane, Guido Vollbeding"},
		{name: "libpng", notice: "Copyright (c) The PNG Reference Library Authors. Used under its licence: http://www.libpng.org/pub/png/src/libpng-LICENSE.txt"},
		{name: "libtiff", notice: "Copyright (c) 1988-1997 Sam Leffler\nCopyright (c) 1991-1997 Silicon Graphics, Inc.\n" +
			"Used under its licence: https://libtiff.gitlab.io/libtiff/project/license.html"},
		{name: "libwebp", notice: "Copyright (c) 2010, Google Inc.\n\n" + bsdTerms},
		{name: "musl", notice: "Copyright (c) 2005-2020 Rich Felker, et al.", mit: true},
		{name: "OpenLibm", notice: "Copyright (c) 2011-14 The Julia Project, and others", mit: true},
		{name: "zlib", notice: "Copyright (C) 1995-2022 Jean-loup Gailly and Mark Adler. Used under the zlib licence: https://zlib.net/zlib_license.html"},
	},
	pdfiumModule: {
		{name: "PDFium", notice: "Copyright 2014 The PDFium Authors\n\n" + bsdTerms},
		{name: "Adobe's CMaps", notice: "Copyright 1990-2009 Adobe Systems Incorporated\n\n" + bsdTerms},
		{name: "Abseil", notice: "Copyright The Abseil Authors. Used under the Apache License 2.0: https://www.apache.org/licenses/LICENSE-2.0"},
		{name: "Anti-Grain Geometry 2.3", notice: "Copyright (C) 2002-2005 Maxim Shemanarev\n" +
			"Permission to copy, use, modify, sell and distribute this software is granted provided this copyright notice appears in all copies. " +
			`This software is provided "as is" without express or implied warranty, and with no claim as to its suitability for any purpose.`},
		{name: "Brotli's decoder", notice: "Copyright (c) 2009, 2010, 2013-2016 by the Brotli Authors.", mit: true},
		{name: "Emscripten's runtime", notice: "Copyright (c) 2010-2014 Emscripten authors", mit: true},
		{name: "fast_float", notice: "Copyright (c) 2021 The fast_float authors", mit: true},
		{name: "FreeType", notice: "Portions of this software are copyright (c) The FreeType Project (www.freetype.org). All rights reserved."},
		{name: "ICU", notice: "Copyright (c) Unicode, Inc. Used under the Unicode License: https://www.unicode.org/license.txt"},
		{name: "libjpeg-turbo", notice: "This software is based in part on the work of the Independent JPEG Group.\n" +
			"Copyright (C) 1991-2024 The libjpeg-turbo Project and many others\n\n" + bsdTerms},
		{name: "Little CMS", notice: "Copyright (c) 1998-2023 Marti Maria Saguer", mit: true},
		{name: "musl", notice: "Copyright (c) 2005-2020 Rich Felker, et al.", mit: true},
		{name: "OpenJPEG", notice: "Copyright (c) 2002-2014 Université catholique de Louvain (UCL), Belgium, and others\n\n" + bsdTerms},
		{name: "zlib", notice: "Copyright (C) 1995-2022 Jean-loup Gailly and Mark Adler. Used under the zlib licence: https://zlib.net/zlib_license.html"},
	},
}

// licenceInReadme names the components whose licence is a section of that file.
var licenceInReadme = []string{"isarray"}

// licenceInInclusions names the components that have no file of their licence.
var licenceInInclusions = []string{"@tesseract.js-data/eng", "@wllama/wllama-compat", "pyodide"}

func addLicences(files fstest.MapFS, used components) error {
	own, err := os.ReadFile("LICENSE")
	if err != nil {
		return err
	}
	const opening = "Permission is hereby granted"
	_, terms, found := strings.Cut(string(own), opening)
	if !found {
		return fmt.Errorf("LICENSE lacks the MIT terms, from %q on, which other notices need too", opening)
	}
	all := []string{"Alcove includes the following work of others.\n"}
	for _, name := range slices.Sorted(maps.Keys(used)) {
		text, err := used[name].licences(name, opening+terms)
		if err != nil {
			return fmt.Errorf("the licence of %s: %w", name, err)
		}
		all = append(all, text)
	}
	files["LICENSE.txt"] = textFile(string(own))
	files["THIRD-PARTY-LICENSES.txt"] = textFile(strings.Join(all, "\n"))
	return nil
}

func (c component) licences(name, mitTerms string) (string, error) {
	paths, err := c.legalFiles()
	if err != nil {
		return "", err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "======== %s %s\n", name, c.version)
	for _, path := range paths {
		content, err := os.ReadFile(filepath.Join(c.dir, path))
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&text, "\n---- %s\n\n%s\n", filepath.ToSlash(path), content)
	}
	for _, included := range inclusions[majorSuffix.ReplaceAllString(name, "")] {
		content, err := included.text(c.dir, mitTerms)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&text, "\n---- It includes %s\n\n%s\n", included.name, content)
	}
	return text.String(), nil
}

func (i inclusion) text(dir, mitTerms string) (string, error) {
	if i.mit {
		return i.notice + "\n\n" + mitTerms, nil
	}
	if i.file == "" {
		return i.notice, nil
	}
	content, err := os.ReadFile(filepath.Join(dir, i.file))
	return string(content), err
}

// legalFiles finds the licences and notices at the top of the component, and on the way down to each used part.
func (c component) legalFiles() (paths []string, err error) {
	dirs := map[string]bool{".": true}
	for _, part := range c.parts {
		dir, err := filepath.Rel(c.dir, part)
		if err != nil {
			return nil, err
		}
		for ; !dirs[dir]; dir = filepath.Dir(dir) {
			dirs[dir] = true
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		entries, err := os.ReadDir(filepath.Join(c.dir, dir))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if name := entry.Name(); !entry.IsDir() && (licenceFile.MatchString(name) || noticeFile.MatchString(name)) {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
	}
	if slices.Contains(licenceInReadme, filepath.Base(c.dir)) {
		return append(paths, "README.md"), nil
	}
	isThis := func(name string) bool { return strings.HasSuffix(filepath.ToSlash(c.dir), name) }
	if !slices.ContainsFunc(paths, licenceFile.MatchString) && !slices.ContainsFunc(licenceInInclusions, isThis) {
		return nil, fmt.Errorf("%s has no licence file, so it cannot be shipped", c.dir)
	}
	return paths, nil
}
