#!/usr/bin/env bash
# Checks and times rfprint's kernels on this machine's GPU, and writes record.txt.
# CUDA_VISIBLE_DEVICES picks a card. Arguments go to the benchmarks. The steps' time
# limits add up to under ten minutes.
set -uo pipefail
cd "$(dirname "$0")"
GPU_ARRAYS=$(mktemp -d)
export GPU_ARRAYS
trap 'rm -rf "$GPU_ARRAYS"' EXIT

# step NAME SECONDS COMMAND... notes how a command ended. Status 127 is a missing program.
step() {
	echo "== $1"
	timeout "$2" "${@:3}" | tee -a "$GPU_ARRAYS/output"
	case ${PIPESTATUS[0]} in
	0) outcomes+=("passed   $1") ;;
	127) outcomes+=("NOT RUN  $1") ;;
	*) outcomes+=("FAILED   $1") ;;
	esac
}

check() {
	local outcomes=() parity='for package in kernels cuda compute fingerprint classify model; do ./$package.test -test.run GPU || exit; done'
	date -u
	cat build.txt
	step 'the card' 5 nvidia-smi --query-gpu=name,driver_version,memory.total,compute_cap --format=csv
	step 'parity with the CPU' 60 bash -c "$parity"
	step 'parity after PTX JIT' 90 env CUDA_FORCE_PTX_JIT=1 CUDA_CACHE_PATH="$GPU_ARRAYS" bash -c "$parity"
	for tool in memcheck racecheck initcheck synccheck; do
		step "compute-sanitizer $tool" 55 compute-sanitizer --tool $tool --error-exitcode 1 --target-processes all bash -c "${parity/kernels /}"
	done
	step 'copy rates' 15 ./cuda.test -test.run '^$' -test.bench GPU "$@"
	step 'timings' 100 ./bench.test -test.run '^$' -test.bench GPU "$@"
	for library in torch cupy; do
		step "timings of $library" 45 bash -c "python3 -c 'import $library' || exit 127; python3 peers.py \"\$GPU_ARRAYS\" $library"
	done
	echo '== beside the goals'
	awk -f goals.awk "$GPU_ARRAYS/output"
	printf '%s\n' "== after ${SECONDS}s" "${outcomes[@]}"
	[[ ${outcomes[*]} != *FAILED* ]]
}

check "$@" 2>&1 | tee record.txt
