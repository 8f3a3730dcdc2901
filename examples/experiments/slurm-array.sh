#!/bin/sh
# Runs one line of a list of jobs as one task of a Slurm array:
#
#     ktlab experiment FILE.json --jobs jobs > jobs.txt
#     sbatch --array=1-"$(wc -l < jobs.txt)" slurm-array.sh jobs.txt
#     ktlab merge jobs/*.db
#
#SBATCH --cpus-per-task=4
#SBATCH --requeue
set -eu
job=$(sed -n "${SLURM_ARRAY_TASK_ID}p" "$1")
exec sh -c "exec ${job:?the list has no such line}"
