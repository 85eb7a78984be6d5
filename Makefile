# OpenBench calls `make EXE=name [EVALFILE=network]`.
EXE ?= farsight
# 1 makes every parameter a UCI option. OpenBench cannot pass this, so a tuning branch sets it here.
TUNE ?= 0
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
RELEASE := $(or $(CARGO_TARGET_DIR),target)/release
ENGINE := $(RELEASE)/farsight$(SUFFIX)
LAB := $(RELEASE)/farsight-lab$(SUFFIX)

# For `make learn` and `make loop`. Games and networks stay outside the checkout.
DATA ?= ../farsight-data
SELFPLAY ?= --games 500000 --nodes 200
# Averaging with the embedded network keeps what it learned from games that are not at hand.
TRAIN ?= --from src/eval/nnue/farsight.nnue --keep 0.35 --epochs 2 --batch 4096 --rate 0.0006 \
	--decay 0 --hindsight 0.4 --result-weight 0.02

.PHONY: all build pgo dist test test-long test-slurm fuzz bench speed sprt gauntlet ladder learn gpu loop openings

all: build
	cp $(ENGINE) $(EXE:.exe=)$(SUFFIX)

build:
	cargo build --release --locked $(if $(filter-out 0,$(TUNE)),--features tune)

pgo:
	.ci/pgo $(EXE:.exe=)$(SUFFIX)

# make dist [TARGETS=x86_64-pc-windows-gnu]
dist:
	.ci/dist $(TARGETS)

test:
	cargo test --locked

test-long:
	cargo test --locked --test engine long_storm -- --ignored

test-slurm:
	@sinfo >/dev/null || { echo "make test-slurm needs a running Slurm" >&2; exit 1; }
	cargo test --locked --test engine slurm -- --ignored

# make fuzz [SECONDS=600]
fuzz:
	.ci/fuzz $(SECONDS)

bench: build
	$(ENGINE) bench

# make speed PEERS="path/to/one path/to/another"
speed: build
	$(LAB) speed $(ENGINE) $(or $(PEERS),$(error name the other engines: make speed PEERS="one another"))

# Improves the embedded network until it is stopped. The same command resumes.
learn: build
	$(LAB) learn --out $(DATA)/learn

# The kernels for `learn --gpu`. Rust's support for the card is unstable, and needs `rust-src`.
gpu: build
	cd gpu && RUSTC_BOOTSTRAP=1 cargo rustc --release --locked -- --emit asm=$(abspath $(RELEASE))/kernels.ptx

# make sprt BASE=path/to/the/older/farsight
sprt: build
	engine-tests/match.sh sprt $(ENGINE) $(BASE)

# make gauntlet OPPONENTS="path/to/one=3391 path/to/another=3418"
gauntlet: build
	engine-tests/match.sh gauntlet $(ENGINE) $(OPPONENTS)

# Each rating of the human opponent plays the one 200 below.
ladder: build
	engine-tests/match.sh ladder $(ENGINE) $(RATINGS)

# Plays games, trains on all games so far, and matches the new network against the embedded one.
loop: RUN := $(DATA)/$(shell date +%Y%m%d-%H%M%S)
loop: build
	@engine-tests/match.sh check
	mkdir -p $(DATA)
	$(LAB) selfplay --out $(RUN).games $(SELFPLAY)
	$(LAB) train $(DATA)/*.games --out $(RUN) $(TRAIN)
	FIRST="option.EvalFile=$(abspath $(RUN))/network.nnue" engine-tests/match.sh sprt $(ENGINE) $(ENGINE)
	@echo "If H1 was accepted: cp $(RUN)/network.nnue src/eval/nnue/farsight.nnue"

openings: build
	$(LAB) openings balanced --count 500 --seed 1 --out openings/balanced.epd --pgn $(RELEASE)/book.pgn
	$(LAB) openings unbalanced --count 1000 --seed 1 --out openings/unbalanced.epd
	$(LAB) book $(RELEASE)/book.pgn --plies 12 --out openings/book.bin
