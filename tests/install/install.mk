# Shell completion, the Debian package and the source tarball.
VERSION = $(shell sed -n 's/^.define VERSION "\(.*\)"/\1/p' git-crucible.c)
PACKAGES ?= .build

COMPLETE = $(PREFIX)/share/git-crucible/complete
BASH_COMPLETIONS ?= $(PREFIX)/share/bash-completion/completions
ZSH_COMPLETIONS ?= $(PREFIX)/share/zsh/site-functions
FISH_COMPLETIONS ?= $(PREFIX)/share/fish/vendor_conf.d

# $(call install_completion,SHELL,FOLDER,NAME)
define install_completion
install -d "$(DESTDIR)$2"
sed 's|@COMPLETE@|$(COMPLETE)|' src/completion/git-crucible.$1 >"$(DESTDIR)$2/$3"
chmod 644 "$(DESTDIR)$2/$3"
endef

.PHONY: install-completion uninstall-completion deb dist test-install

install: install-completion
install-completion:
	install -d "$(DESTDIR)$(PREFIX)/share/git-crucible"
	install -m 755 src/completion/complete "$(DESTDIR)$(COMPLETE)"
	$(call install_completion,bash,$(BASH_COMPLETIONS),git-crucible)
	$(call install_completion,zsh,$(ZSH_COMPLETIONS),_git-crucible)
	$(call install_completion,fish,$(FISH_COMPLETIONS),git-crucible.fish)

uninstall: uninstall-completion
uninstall-completion:
	$(RM) -r "$(DESTDIR)$(PREFIX)/share/git-crucible"
	$(RM) "$(DESTDIR)$(BASH_COMPLETIONS)/git-crucible" "$(DESTDIR)$(ZSH_COMPLETIONS)/_git-crucible" \
		"$(DESTDIR)$(FISH_COMPLETIONS)/git-crucible.fish"

deb: $(PROGRAM)
	@MAKE='$(MAKE)' tests/install/deb $(VERSION) "$(PACKAGES)"

dist:
	@mkdir -p "$(PACKAGES)"
	git archive --prefix=git-crucible-$(VERSION)/ -o "$(PACKAGES)/git-crucible-$(VERSION).tar.gz" HEAD

test-install: $(PROGRAM)
	@tests/packages build test install
	$(WITH_PROGRAM) bats tests/install
