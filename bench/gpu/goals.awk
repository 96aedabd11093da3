# Reads the output of check.sh's timings, and gives the ratios that the goals are set in.

# The number before a unit that ends in /s. Go's benchmarks also give MB/s for bytes.
function rate(i) {
	for (i = 2; i <= NF; i++) {
		if ($i ~ /\/s$/) {
			return $(i - 1) * ($i == "MB/s" ? 1e6 : 1)
		}
	}
}

$1 ~ /^BenchmarkGPUCopies\/pinned-upload/ { bus = rate() }

$1 ~ /^BenchmarkGPU.*\/cuda(-[0-9]+)?$/ {
	split($1, name, "/")
	ours[order[++count] = name[2]] = rate()
}

$1 ~ /^[^B].*\/(torch|cupy)$/ {
	split($1, name, "/")
	if (rate() > peer[name[1]]) {
		peer[name[1]] = rate()
	}
}

END {
	for (i = 1; i <= count; i++) {
		work = order[i]
		if (work == "identify" && bus) {
			printf "%-12s %.3g of the upload rate; the goal is 0.8\n", work, ours[work] / bus
		} else if (peer[work]) {
			printf "%-12s %.3g times the faster peer; the goal is %d\n", work, ours[work] / peer[work], work == "kld" ? 1 : 2
		}
	}
}
