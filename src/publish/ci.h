/* The pull or merge request that a CI job runs for, as the job's environment tells it. */
#ifndef CRUCIBLE_PUBLISH_CI_H
#define CRUCIBLE_PUBLISH_CI_H

#include "base/error.h"

typedef enum { SERVICE_NONE, SERVICE_GITHUB, SERVICE_GITLAB } Service;

/* Strings are interned or the environment's, and NULL where they are not known. */
typedef struct {
	Service service;
	const char *base, *head; /* commit ids */
	const char *api;         /* the address under which all calls are made */
	const char *project;     /* "owner/name" on GitHub, a number on GitLab */
	int number;              /* of the request; 0 if the job is not for one */
	const char *token, *token_name;
	const char *job_url;
	const char *authorities; /* a file of the certificates by which the runner trusts `api` */
	bool fork;
	bool privileged; /* it has the target's secrets, though the code may be a stranger's */
} Ci;

/* Outside CI, the service is SERVICE_NONE. */
bool ci_detect(Ci *ci, GError **error);

#endif
