package throng

// Telling apart the processes that a cluster's launcher has started on one node.

import (
	"log/slog"
	"os"
	"strconv"
	"strings"
)

// rankVariables are those of Open MPI, MVAPICH, MPICH and Intel MPI, and Slurm.
// Slurm's is last, since all that mpirun starts in a batch job inherit the job's.
var rankVariables = []string{"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}

// localRank returns the process's number among those of its job on this node, or 0.
func localRank(log *slog.Logger) int {
	for _, name := range rankVariables {
		value := strings.TrimSpace(os.Getenv(name))
		if rank, err := strconv.Atoi(value); err == nil && rank >= 0 {
			log.Debug("throng: found a local rank", "variable", name, "rank", rank)
			return rank
		} else if value != "" {
			log.Warn("throng: ignoring a local rank that is not a whole number from 0; correct it, or name a device in THRONG_DEVICE", "variable", name, "value", value)
		}
	}
	return 0
}
