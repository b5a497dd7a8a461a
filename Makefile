GOLANGCI_VERSION := v2.15.0
GOLANGCI_DIR := $(CURDIR)/tools/.cache/golangci-lint-$(GOLANGCI_VERSION)
GOLANGCI := $(GOLANGCI_DIR)/golangci-lint
# The build trims paths. When tests and linters do too, all three share one set of compiled packages.
export GOFLAGS += -trimpath

# Property tests draw the same cases on every run. With RAPID_SEED=0, those that set no seed of their own draw new ones.
export RAPID_SEED ?= 1

CONCURRENT := $(addprefix ./internal/,app/... agent automation bridge/... extension/mcpclient extension/mcpserver index index/indexapi \
	index/library index/statcache tool/each module/... platform/rpc platform/store privacy/egress privacy/vault/vaultclient)

BIOME := cd tools && node_modules/.bin/biome

.PHONY: run build dist fastcpu vendor quick test race chromium sandbox libreoffice lint lint-go lint-js fmt smoke eval firefox bench oracle

run: build
	go run . $(if $(ADDR),-addr '$(ADDR)')

build:
	go run ./tools/build

dist: $(if $(filter no,$(FASTCPU)),,fastcpu)
	$(MAKE) build
	go run ./tools/dist $(if $(PARTS),-parts '$(PARTS)') $(if $(PLATFORMS),-platforms '$(PLATFORMS)') $(if $(SPACE),-space '$(SPACE)')

fastcpu: vendor
	tools/fastcpu/build

vendor:
	go run ./tools/build vendor

# Everything but the browser and the packaging. Go's cache skips the packages that have not changed.
quick: vendor sandbox libreoffice
	go test -timeout 5m ./cmd/... ./internal/... ./tools/rules

# The test cache cannot see what a browser or a child process reads.
test: build chromium sandbox libreoffice
	go test -count=1 -parallel 3 -timeout 25m ./...
	$(MAKE) race

race: vendor sandbox
	go test -race -count=1 -timeout 10m $(CONCURRENT)

chromium:
	tools/ensure-chromium

sandbox:
	tools/ensure-sandbox

libreoffice:
	tools/ensure-libreoffice

lint: lint-js lint-go

lint-go: $(GOLANGCI)
	$(GOLANGCI) run ./...
	GOOS=js GOARCH=wasm $(GOLANGCI) run ./wasm/... ./internal/platform/browser/... ./internal/document/pdf/pdfium

lint-js: vendor
	go run ./tools/build types
	$(BIOME) check --error-on-warnings ../static ../internal/script .
	tools/node_modules/.bin/tsc -p tools

fmt: vendor $(GOLANGCI)
	$(GOLANGCI) fmt
	$(BIOME) check --write ../static ../internal/script .

firefox: build
	go run ./tools/firefox

smoke: build chromium
	$(if $(MODEL)$(BASE_URL),,$(error Name a model: make smoke MODEL=path.gguf or make smoke BASE_URL=http://127.0.0.1:8080/v1))
	go run ./tools/smoke $(if $(MODEL),-gguf '$(MODEL)') $(if $(BASE_URL),-base-url '$(BASE_URL)')

bench: build chromium
	go run ./tools/bench $(if $(CASES),-cases '$(CASES)') $(if $(RUNS),-runs '$(RUNS)') $(if $(SCALE),-scale '$(SCALE)') \
		$(if $(TREE),-tree '$(TREE)') $(if $(PROFILE),-profile '$(PROFILE)') \
		$(if $(MODEL),-model '$(MODEL)') $(if $(LLAMA_SERVER),-llama-server '$(LLAMA_SERVER)')

oracle: libreoffice
	go run ./tools/build command
	go run ./tools/oracle $(if $(DIR),-dir '$(DIR)') $(if $(KEEP),-keep '$(KEEP)') $(if $(SEED),-seed '$(SEED)')

eval:
	$(if $(ALCOVE),,go run ./tools/build command)
	go run ./tools/eval $(if $(BASE_URL),-base-url '$(BASE_URL)') $(if $(MODEL),-model '$(MODEL)') $(if $(RUN),-run '$(RUN)') \
		$(if $(SET),-set '$(SET)') $(if $(TASKS),-tasks '$(TASKS)') $(if $(LIMIT),-limit '$(LIMIT)') \
		$(if $(GUIDANCE),-guidance '$(GUIDANCE)') $(if $(PROVIDER),-provider '$(PROVIDER)') \
		$(if $(EVERY),-every '$(EVERY)') $(if $(ALCOVE),-alcove '$(ALCOVE)')

$(GOLANGCI):
	GOBIN=$(GOLANGCI_DIR) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
