# Sourced first by a script, which then runs beside a one-node Slurm cluster with a network of its own.
# All that is started here ends with the namespaces.
[[ $$ == 1 ]] || exec unshare --net --pid --fork --kill-child --mount-proc "$0" "$@"
ip link set lo up
ip address add 127.0.0.2/8 dev lo

cluster=$PWD/cluster
mkdir -p "$cluster"/{state,spool}
ln -s /dev/null "$cluster/gpu0"
export SLURM_CONF=$cluster/slurm.conf
echo "Name=gpu File=$cluster/gpu0" >"$cluster/gres.conf"
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$cluster/munge.socket,cred_expire=5
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=n1 NodeAddr=127.0.0.1 CPUs=1 Gres=gpu:1
PartitionName=all Nodes=n1 Default=YES
END
mungekey --create --keyfile="$cluster/munge.key"
munged --force --socket="$cluster/munge.socket" --key-file="$cluster/munge.key" --log-file="$cluster/munged.log" \
  --pid-file="$cluster/munged.pid" --seed-file="$cluster/munged.seed"
slurmctld -D &>"$cluster/slurmctld.log" &
slurmd -D -N n1 &>"$cluster/slurmd.log" &
trap 'tail -n 15 "$cluster"/*.log out/slurm/*' ERR

await() {
  { set +x; } 2>/dev/null
  for _ in {1..1200}; do
    if "$@" &>/dev/null; then
      set -x
      return
    fi
    sleep 0.1
  done
  return 1
}
is_idle() { [[ $(sinfo -h -o %t) == idle ]]; }
await is_idle
