using System;
using System.Collections.Concurrent;
using System.Diagnostics;
using System.IO;
using System.Text;
using System.Threading;
using OpenRA;

namespace Stavka.Host
{
	/// <summary>Boots the engine without a display, then answers each line of standard input, until that closes.</summary>
	public static class Headless
	{
		const int ProgressMilliseconds = 250;

		static readonly BlockingCollection<string> Requests = new();
		static TextWriter answers;
		static volatile int tick;

		public static void Serve(string engineFolder, string modFolder, string supportFolder)
		{
			// Standard output is for our answers; whatever the engine prints goes to standard error.
			answers = TextWriter.Synchronized(new StreamWriter(Console.OpenStandardOutput()) { AutoFlush = true });
			Console.SetOut(Console.Error);
			new Thread(Listen) { IsBackground = true }.Start();
			new Thread(ReportProgress) { IsBackground = true }.Start();
			Boot(engineFolder, modFolder, supportFolder);

			try
			{
				foreach (var line in Requests.GetConsumingEnumerable())
				{
					var bytes = Encoding.UTF8.GetBytes(line);
					var request = JsonObject.Parse(bytes, 0, bytes.Length);
					TextNotificationsManager.Clear();
					Internals.DropDelayedActions();
					var answer = Answer(request);
					lock (answers)
					{
						tick = 0;
						answers.WriteLine(answer);
					}
				}
			}
			finally
			{
				WriteProgress();
			}
		}

		static JsonWriter Answer(JsonObject request)
		{
			try
			{
				if (request.Has("update_map"))
					return MapUpdate.Apply(request.Text("update_map"), request.Int("releases"));

				if (request.Has("lobby_of"))
					return Maps.DescribeLobby(request.Text("lobby_of"));

				return request.Has("play_back") ? Replay.PlayBack(request.Text("play_back"), request.Text("map_path", null)) : new Match(request).Play();
			}
			catch (BadMapException e)
			{
				return JsonWriter.Message("refusal").Put("reason", e.Message).EndMessage();
			}
		}

		/// <summary>One turn of the engine's loop. The faults that the engine would only log are thrown.</summary>
		public static void Step(OpenRA.Network.OrderManager manager)
		{
			var world = manager.World;
			Sync.RunUnsynced(world, manager.TickImmediate);
			if (manager.TryTick())
				world.Tick();

			tick = world.WorldTick;
			if (manager.IsOutOfSync)
				throw new InvalidDataException("the replay went out of sync: it was made with other art, rules or another version");
			if (Internals.HushedFault(world) is string fault)
				throw new InvalidOperationException(fault);
		}

		/// <summary>Standard input closes when the parent ends, however it ends; this process must not outlive it.</summary>
		static void Listen()
		{
			using var input = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8);
			while (input.ReadLine() is string line)
				Requests.Add(line);

			Process.GetCurrentProcess().Kill();
		}

		/// <summary>Speaks only while the game advances, so that silence means a hang.</summary>
		static void ReportProgress()
		{
			for (var told = 0; ; Thread.Sleep(ProgressMilliseconds))
				if (told != tick)
				{
					told = tick;
					WriteProgress();
				}
		}

		static void WriteProgress()
		{
			lock (answers)
				if (tick > 0)
					answers.WriteLine(JsonWriter.Message("progress").Put("ticks", tick).EndMessage());
		}

		static void Boot(string engineFolder, string modFolder, string supportFolder)
		{
			Platform.OverrideEngineDir(engineFolder);
			Platform.OverrideSupportDir(supportFolder);
			Game.InitializeSettings(Arguments.Empty);
			foreach (var channel in new[] { "perf", "debug", "server", "sound", "graphics", "client", "lua", "sync" })
				Log.AddChannel(channel, null);
			Internals.StopLogging();

			var platform = new NullPlatform();
			Game.Renderer = Versions.NewRenderer(platform);
			Game.Sound = new Sound(platform, Game.Settings.Sound) { DisableAllSounds = true };

			var mods = new InstalledMods(Array.Empty<string>(), new[] { Path.Combine(engineFolder, "mods", Replay.StockMod), modFolder });
			Internals.SetMods(mods);
			Game.ModData = new ModData(mods[Path.GetFileName(modFolder)], mods);
			Game.ModData.InitializeLoaders(Game.ModData.DefaultFileSystem);
			Game.Renderer.InitializeFonts(Game.ModData);
		}
	}
}
