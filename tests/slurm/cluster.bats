#!/usr/bin/env bats
# An engine hunt through a Slurm of one node, which runs on 127.0.0.1 as the present user.

load ../cli/helpers

free_port() {
	python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

start_cluster() {
	local user
	user=$(whoami)
	mkdir -p "$T/slurm/state" "$T/slurm/spool"
	chmod 755 "$T"
	mungekey --create --keyfile "$T/slurm/key"
	munged --foreground --force --key-file "$T/slurm/key" --socket "$T/slurm/munge" \
		--pid-file "$T/slurm/munged.pid" --seed-file "$T/slurm/seed" >"$T/slurm/munged.log" 2>&1 3>&- &
	daemons=($!)
	export SLURM_CONF=$T/slurm/slurm.conf
	cat >"$SLURM_CONF" <<-CONF
		ClusterName=test
		SlurmctldHost=$(hostname -s)(127.0.0.1)
		SlurmctldPort=$(free_port)
		SlurmdPort=$(free_port)
		CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
		SlurmUser=$user
		SlurmdUser=$user
		AuthInfo=socket=$T/slurm/munge
		StateSaveLocation=$T/slurm/state
		SlurmdSpoolDir=$T/slurm/spool
		SlurmctldPidFile=$T/slurm/slurmctld.pid
		SlurmdPidFile=$T/slurm/slurmd.pid
		ProctrackType=proctrack/linuxproc
		TaskPlugin=task/none
		MpiDefault=none
		SelectType=select/cons_tres
		SelectTypeParameters=CR_CPU
		SlurmdParameters=config_overrides
		NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
		PartitionName=all Nodes=node Default=YES State=UP
	CONF
	eventually test -S "$T/slurm/munge"
	slurmctld -D >"$T/slurm/slurmctld.log" 2>&1 3>&- &
	daemons+=($!)
	slurmd -D -N node >"$T/slurm/slurmd.log" 2>&1 3>&- &
	daemons+=($!)
	eventually node_is idle
}

node_is() {
	[ "$(sinfo --noheader --format %t 2>/dev/null)" = "$1" ]
}

teardown() {
	tail -n 20 "$T"/slurm/*.log "$T/said" || :
	scancel --me || :
	kill "${daemons[@]}" || :
	wait "${daemons[@]}" || :
	rm -rf "$T"
}

@test "an engine hunt survives the cancelling of a worker" {
	start_cluster
	levels 11x300 6x8
	cat >"$T/make-engine" <<-'SCRIPT'
		echo "$SLURM_JOB_ID" >>"$T/builds"
		until [ -e "$T/go" ]; do sleep 0.05; done
		printf '#!/bin/sh\n%s\n' "sed -u 's/^go .*/go nodes $(cat level)/; /^quit/q' | $TEST_ENGINES/toy" >engine
		chmod +x engine
	SCRIPT
	git config crucible.launcher 'srun -n1'
	git config crucible.jobs 2
	git crucible bisect --good c0 --build "sh $T/make-engine" --uci engine --nodes 100 --threshold 30 \
		--confidence 99.9% --json >"$T/result" 2>"$T/said" 3>&- &
	local hunt=$!
	eventually test -s "$T/builds"
	scancel "$(head -1 "$T/builds")"
	eventually grep -q 'a worker is lost' "$T/said"
	touch "$T/go"
	wait $hunt
	output=$(<"$T/result")
	culprits c11
	same "$(grep -cv '^[0-9]\+$' "$T/builds")" 0
	[ "$(sort -u "$T/builds" | wc -l)" -ge 2 ]
	for options in '-n1 --label' -n2; do
		git config crucible.launcher "srun $options"
		crucible 3 compare c0 c1 --size level --build 'sleep 1'
		says 'must start one worker'
	done
	eventually node_is idle
}
