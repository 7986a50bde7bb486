#pragma once

#include "CoreMinimal.h"
#include "TalusComponent.h"
#include "TalusTypes.h"

#include "TalusGravitySourceComponent.generated.h"

UENUM(BlueprintType)
enum class ETalusGravityType : uint8
{
	/** The world's own gravity, for a place that other volumes must leave alone. */
	Default = 0,
	/** Along one of the component's axes. */
	Vector = 1,
	/** Toward the component. */
	Sphere = 2,
	/** Straight down onto the nearest face of a box. */
	Cube = 3,
};

UENUM(BlueprintType)
enum class ETalusGravityVolume : uint8
{
	/** Only bodies that name this actor feel it. */
	None = 0,
	Sphere = 1,
	Box = 2,
	Everywhere = 3,
};

/** A gravity field at this component. Its scale has no effect. */
UCLASS(ClassGroup = Talus, meta = (BlueprintSpawnableComponent, DisplayName = "Talus Gravity Source"))
class TALUSRUNTIME_API UTalusGravitySourceComponent : public UTalusComponent
{
	GENERATED_BODY()

public:
	/** The shape of the pull. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Gravity")
	ETalusGravityType GravityType = ETalusGravityType::Sphere;

	/** In cm/s^2. Negative repels. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Gravity",
		meta = (EditCondition = "GravityType != ETalusGravityType::Default"))
	float Acceleration = 980.0f;

	/** The way that it pulls. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Gravity",
		meta = (EditCondition = "GravityType == ETalusGravityType::Vector", EditConditionHides))
	ETalusAxis Axis = ETalusAxis::NegativeZ;

	/** Beyond it the pull weakens with the square of the distance. 0 is no falloff. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Gravity",
		meta = (EditCondition = "GravityType == ETalusGravityType::Sphere", EditConditionHides, ClampMin = 0))
	float FalloffRadius = 0.0f;

	/** Half the box's size. Zero takes the bounds of the Talus body that it is on, or else an even cube. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Gravity",
		meta = (EditCondition = "GravityType == ETalusGravityType::Cube", EditConditionHides))
	FVector CubeExtent = FVector::ZeroVector;

	/** The share of each face over which the pull turns toward the next. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Gravity",
		meta = (EditCondition = "GravityType == ETalusGravityType::Cube", EditConditionHides, ClampMin = 0,
			ClampMax = 1))
	float EdgeBlend = 0.0f;

	/** Where it takes hold of bodies that name no gravity source. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Gravity|Volume")
	ETalusGravityVolume Volume = ETalusGravityVolume::None;

	/** In cm. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Gravity|Volume",
		meta = (EditCondition = "Volume == ETalusGravityVolume::Sphere", EditConditionHides, ClampMin = 1))
	float VolumeRadius = 1000.0f;

	/** Half the volume's size. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Gravity|Volume",
		meta = (EditCondition = "Volume == ETalusGravityVolume::Box", EditConditionHides))
	FVector VolumeExtent = FVector(1000.0);

	/** Where volumes overlap, the highest wins. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Gravity|Volume")
	int32 Priority = 0;

	/** For the rest of the library. It is null outside play. */
	talus::Gravity GetField();

protected:
	virtual bool CreateObjects() override;
	virtual void DestroyObjects() override { Field = {}; }
	virtual void UpdateObjects() override;
	virtual void OnMovedByGame(ETeleportType Teleport) override { UpdateObjects(); }

private:
	talus::GravityDef MakeDef() const;

	talus::Owned<talus::Gravity> Field;
};
