using System;
using System.IO;
using System.Text;
using OpenRA;

namespace Stavka.Host
{
	/// <summary>Boots the engine without a display, then plays one match for each line of standard input.</summary>
	public static class Headless
	{
		public static void Serve(string engineFolder, string modFolder, string supportFolder)
		{
			// Standard output is for our answers; whatever the engine prints goes to standard error.
			var answers = new StreamWriter(Console.OpenStandardOutput()) { AutoFlush = true };
			var requests = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8);
			Console.SetOut(Console.Error);
			Boot(engineFolder, modFolder, supportFolder);
			answers.WriteLine(JsonWriter.Message("ready").EndMessage());

			while (requests.ReadLine() is string line)
			{
				var bytes = Encoding.UTF8.GetBytes(line);
				answers.WriteLine(new Match(JsonObject.Parse(bytes, 0, bytes.Length)).Play());
			}
		}

		static void Boot(string engineFolder, string modFolder, string supportFolder)
		{
			Platform.OverrideEngineDir(engineFolder);
			Platform.OverrideSupportDir(supportFolder);
			Game.InitializeSettings(Arguments.Empty);
			foreach (var channel in new[] { "perf", "debug", "server", "sound", "graphics", "client", "lua", "sync" })
				Log.AddChannel(channel, null);

			var platform = new NullPlatform();
			Game.Renderer = new Renderer(platform, Game.Settings.Graphics);
			Game.Sound = new Sound(platform, Game.Settings.Sound) { DisableAllSounds = true };

			var mods = new InstalledMods(new[] { Path.Combine(engineFolder, "mods") }, new[] { modFolder });
			Internals.SetMods(mods);
			Game.ModData = new ModData(mods[Path.GetFileName(modFolder)], mods);
			Game.ModData.ModFiles.Mount(new BlankFiles());
			Game.ModData.InitializeLoaders(Game.ModData.DefaultFileSystem);
			Game.Renderer.InitializeFonts(Game.ModData);
			Game.Renderer.InitializeDepthBuffer(Game.ModData.Manifest.Get<MapGrid>());
		}
	}
}
