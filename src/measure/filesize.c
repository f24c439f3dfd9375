#include "measure/filesize.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "measure/matching.h"

typedef struct {
	const GPtrArray *sections;
	GHashTable *counted; /* "device:inode" */
	double bytes;
	int matches, elf_files;
	GPtrArray *unmatched; /* of `sections` */
} Scale;

static bool is_wanted(const Scale *scale, const char *name)
{
	bool wanted = false;
	ptr_array_each (char, pattern, scale->sections) {
		if (name && !fnmatch(pattern, name, 0)) {
			wanted = true;
			g_ptr_array_remove(scale->unmatched, pattern);
		}
	}
	return wanted;
}

static void weigh_sections(Scale *scale, Elf *elf)
{
	size_t names;
	if (elf_kind(elf) != ELF_K_ELF || elf_getshdrstrndx(elf, &names))
		return;
	scale->elf_files++;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		GElf_Shdr header;
		if (gelf_getshdr(section, &header) &&
		    is_wanted(scale, elf_strptr(elf, names, header.sh_name)))
			scale->bytes += (double)header.sh_size;
	}
}

static void weigh_elf(Scale *scale, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return;
	Elf *file = elf_begin(fd, ELF_C_READ, NULL);
	weigh_sections(scale, file);
	for (Elf_Cmd next = ELF_C_READ; elf_kind(file) == ELF_K_AR && next != ELF_C_NULL;) {
		Elf *member = elf_begin(fd, next, file);
		weigh_sections(scale, member);
		next = elf_next(member);
		elf_end(member);
	}
	elf_end(file);
	close(fd);
}

static void weigh(const char *path, const struct stat *own G_GNUC_UNUSED, void *data)
{
	Scale *scale = data;
	struct stat status;
	/* The work directory's link to the repository is ours, not the commit's. */
	if (stat(path, &status) || !S_ISREG(status.st_mode) || g_str_has_suffix(path, "/.git"))
		return;
	scale->matches++;
	if (!g_hash_table_add(scale->counted, g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev,
							      (uintmax_t)status.st_ino)))
		return;
	if (scale->sections->len)
		weigh_elf(scale, path);
	else
		scale->bytes += (double)status.st_size;
}

bool filesize_measure(const Site *site, const GPtrArray *patterns, const GPtrArray *sections,
		      double *bytes, GError **error)
{
	g_autoptr(GHashTable) counted = string_table_owning(NULL);
	g_autoptr(GPtrArray) unmatched = g_ptr_array_new();
	g_ptr_array_extend(unmatched, (GPtrArray *)sections, NULL, NULL);
	Scale scale = { sections, counted, .unmatched = unmatched };
	elf_version(EV_CURRENT);
	ptr_array_each (const char, pattern, patterns) {
		scale.matches = 0;
		matching_walk(site->dir, pattern, weigh, &scale);
		if (!scale.matches)
			return error_fail(error, ERROR_RUN,
					  "no file matches '%s' after the build; give its path "
					  "from the repository's root",
					  pattern);
	}
	if (sections->len && !scale.elf_files)
		return error_fail(
			error, ERROR_RUN,
			"'%s' is not an ELF file, so it has no sections; leave out 'section'",
			(char *)patterns->pdata[0]);
	if (sections->len && unmatched->len == sections->len)
		return error_fail(error, ERROR_RUN,
				  "'%s' has no section '%s'; 'readelf -S' lists those it has",
				  (char *)patterns->pdata[0], (char *)sections->pdata[0]);
	if (unmatched->len)
		g_string_printf(site->caveat, "'%s' has no section '%s', which so counts as 0",
				(char *)patterns->pdata[0], (char *)unmatched->pdata[0]);
	*bytes = scale.bytes;
	return true;
}
