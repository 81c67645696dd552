using OpenRA;
using OpenRA.FileSystem;
using OpenRA.Mods.Common.FileSystem;

namespace Stavka
{
	[Desc("The stock file system, which reads the player's art and maps where they are, and has blanks for art that is missing.")]
	public sealed partial class StavkaFilesLoader : IFileSystemLoader
	{
		[Desc("The player's own support folder, mounted as `player`. The game's support folder is then free to be ours.")]
		public readonly string PlayerFolder = null;

		[FieldLoader.LoadUsing(nameof(LoadStock))]
		public readonly IFileSystemLoader Stock = null;

		public static object LoadStock(MiniYaml yaml) => FieldLoader.Load<ContentInstallerFileSystemLoader>(yaml);

		public void Mount(Manifest manifest, FileSystem files, ObjectCreator creator)
		{
			if (PlayerFolder != null)
				files.Mount(new Folder(PlayerFolder), "player");

			files.Mount(new Host.BlankFiles());
			Versions.Mount(Stock, manifest, files, creator);
		}
	}
}
