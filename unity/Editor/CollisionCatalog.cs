using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Talus.Unity.Editor
{
    /// <summary>The channels and presets that some settings give a world.</summary>
    internal sealed class CollisionCatalog
    {
        private static CollisionCatalog last;
        private readonly string toml;

        private CollisionCatalog(TalusCollisionSettings settings, string toml)
        {
            this.toml = toml;
            using var world = World.Create();
            try
            {
                if (settings != null) settings.ApplyTo(world);
            }
            catch (TalusException error)
            {
                Fault = error.Message;
            }
            for (var channel = default(Channel); (uint)channel < Constants.ChannelCount; channel++)
            {
                try
                {
                    Channels.Add((channel, world.GetChannelName(channel), world.GetChannelDef(channel)));
                }
                catch (TalusException error) when (error.Status == Status.NotFound)
                {
                    FreeChannels.Add(channel);
                }
            }
            Presets = world.GetPresets()
                .Select(id => (world.Get(id).GetName(), world.Get(id).GetCollision())).ToArray();
        }

        /// <summary>Why the settings cannot be read, or null. The lists are then the built-in ones.</summary>
        public string Fault { get; }

        public List<(Channel Channel, string Name, ChannelDef Def)> Channels { get; } =
            new List<(Channel, string, ChannelDef)>();

        public List<Channel> FreeChannels { get; } = new List<Channel>();

        public (string Name, Collision Collision)[] Presets { get; }

        /// <summary>Null settings give the built-in ones.</summary>
        public static CollisionCatalog Of(TalusCollisionSettings settings)
        {
            var toml = settings != null ? settings.toml : "";
            return last = last != null && last.toml == toml ? last : new CollisionCatalog(settings, toml);
        }

        /// <summary>Those of the world that a component would be in.</summary>
        public static CollisionCatalog For(Component component)
        {
            var world = component != null ? component.GetComponentInParent<TalusWorld>(true) : null;
            if (world == null) world = Object.FindAnyObjectByType<TalusWorld>();
            return Of(world != null
                && world.collisionSettings != null ? world.collisionSettings : TalusCollisionSettings.Project);
        }
    }
}
