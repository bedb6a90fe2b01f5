/* Makes /proc/device-tree a link to a folder, so that a PC passes for a Pi with the app and its sandbox unchanged. */
#include <linux/module.h>
#include <linux/proc_fs.h>

static int __init link_device_tree(void)
{
	return proc_symlink("device-tree", NULL, "/etc/device-tree") ? 0 : -ENOMEM;
}

module_init(link_device_tree);
MODULE_DESCRIPTION("A device tree in a folder");
MODULE_LICENSE("Dual MIT/GPL");
